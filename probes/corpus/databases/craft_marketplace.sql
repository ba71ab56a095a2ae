CREATE TYPE "PurchaseState" AS ENUM ('PLACED','IN_TRANSIT','DELIVERED','REFUNDED');
CREATE TABLE "Member" ("id" int PRIMARY KEY, "displayName" text, "email" text, "city" text, "joinedAt" timestamp);
CREATE TABLE "Shop" ("id" int PRIMARY KEY, "ownerId" int REFERENCES "Member", "name" text, "country" text, "onVacation" boolean, "openedAt" timestamp);
CREATE TABLE "Listing" ("id" int PRIMARY KEY, "shopId" int REFERENCES "Shop", "title" text, "category" text, "price" numeric, "tags" text[], "madeToOrder" boolean, "viewCount" int, "listedAt" timestamp);
CREATE TABLE "Purchase" ("id" int PRIMARY KEY, "listingId" int REFERENCES "Listing", "buyerId" int REFERENCES "Member", "quantity" int, "amount" numeric, "platformFee" numeric, "state" "PurchaseState", "giftNote" text, "purchasedAt" timestamp, "deliveredAt" timestamp);
CREATE TABLE "Favorite" ("memberId" int REFERENCES "Member", "listingId" int REFERENCES "Listing", "savedAt" timestamp);
