CREATE TABLE "Pantries" ("Id" int PRIMARY KEY, "Name" text, "County" text, "Has Fridge" boolean);
CREATE TABLE "Households" ("Id" int PRIMARY KEY, "Contact Name" text, "Zip" text, "Adults" int, "Children" int, "Monthly Income" numeric, "Referred By" text, "Registered On" date);
CREATE TABLE "Pickups" ("Id" int PRIMARY KEY, "Household Id" int REFERENCES "Households", "Pantry Id" int REFERENCES "Pantries", "Date" date, "Pounds" numeric, "Home Delivery" boolean);
CREATE TABLE "Donors" ("Id" int PRIMARY KEY, "Name" text, "Type" text CHECK ("Type" IN ('Grocery Store','Farm','Food Drive','Restaurant')));
CREATE TABLE "Food Donations" ("Id" int PRIMARY KEY, "Donor Id" int REFERENCES "Donors", "Pantry Id" int REFERENCES "Pantries", "Category" text, "Pounds" numeric, "Pounds Discarded" numeric, "Received On" date, "Best By" date);
