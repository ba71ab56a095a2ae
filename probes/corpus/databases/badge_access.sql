CREATE TABLE "Buildings" ("BuildingId" int PRIMARY KEY, "Name" text, "Campus" text);
CREATE TABLE "Doors" ("DoorId" int PRIMARY KEY, "BuildingId" int REFERENCES "Buildings", "Label" text, "Floor" int, "IsRestricted" boolean);
CREATE TABLE "Cardholders" ("CardholderId" int PRIMARY KEY, "FirstName" text, "LastName" text, "Employer" text, "Category" text CHECK ("Category" IN ('Employee','Contractor','Intern')), "BadgeNumber" text, "BadgeExpires" date, "IsDisabled" boolean);
CREATE TABLE "Swipes" ("SwipeId" bigint PRIMARY KEY, "DoorId" int REFERENCES "Doors", "CardholderId" int REFERENCES "Cardholders", "SwipedAt" timestamp, "Granted" boolean, "DenyReason" text);
CREATE TABLE "Visits" ("VisitId" int PRIMARY KEY, "VisitorName" text, "VisitorCompany" text, "HostId" int REFERENCES "Cardholders", "BuildingId" int REFERENCES "Buildings", "SignedIn" timestamp, "SignedOut" timestamp, "NdaSigned" boolean);
