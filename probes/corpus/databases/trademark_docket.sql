CREATE TABLE "Owners" ("OwnerID" int PRIMARY KEY, "OwnerName" text, "Sector" text, "KeyAccount" boolean);
CREATE TABLE "Attorneys" ("AttorneyID" int PRIMARY KEY, "AttorneyName" text, "Team" text);
CREATE TABLE "Marks" ("MarkID" int PRIMARY KEY, "MarkText" text, "OwnerID" int REFERENCES "Owners", "AttorneyID" int REFERENCES "Attorneys", "Jurisdiction" text, "MarkType" text CHECK ("MarkType" IN ('Word','Logo','Shape')), "NiceClasses" int[], "Status" text CHECK ("Status" IN ('Filed','Published','Registered','Refused','Abandoned')), "FilingDate" date, "RegistrationDate" date, "RenewalDue" date);
CREATE TABLE "Deadlines" ("DeadlineID" int PRIMARY KEY, "MarkID" int REFERENCES "Marks", "Task" text, "DueDate" date, "DoneDate" date, "Extendable" boolean);
CREATE TABLE "Oppositions" ("OppositionID" int PRIMARY KEY, "MarkID" int REFERENCES "Marks", "Opponent" text, "OpenedDate" date, "Outcome" text CHECK ("Outcome" IN ('Pending','Won','Lost','Settled')));
CREATE TABLE "Costs" ("CostID" int PRIMARY KEY, "MarkID" int REFERENCES "Marks", "OfficialFee" numeric, "ProfessionalFee" numeric, "IncurredDate" date, "Invoiced" boolean);
