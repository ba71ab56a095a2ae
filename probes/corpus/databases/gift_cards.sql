CREATE TABLE "Design" ("DesignId" int PRIMARY KEY, "Name" text, "Occasion" text, "IsRetired" boolean);
CREATE TABLE "Store" ("StoreId" int PRIMARY KEY, "Name" text, "Province" text);
CREATE TABLE "CorporateBuyer" ("BuyerId" int PRIMARY KEY, "CompanyName" text, "DiscountPct" numeric);
CREATE TABLE "GiftCard" ("CardId" int PRIMARY KEY, "Code" text, "DesignId" int, "SoldAtStoreId" int, "BuyerId" int, "Format" text CHECK ("Format" IN ('Plastic','Digital')), "FaceValue" numeric, "Balance" numeric, "RecipientEmail" text, "Message" text, "SoldOn" date, "ExpiresOn" date, "IsVoided" boolean);
CREATE TABLE "Redemption" ("RedemptionId" int PRIMARY KEY, "CardId" int, "StoreId" int, "Amount" numeric, "RedeemedAt" timestamp);
