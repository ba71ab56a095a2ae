CREATE TABLE "app" ("appId" int PRIMARY KEY, "appName" text, "store" text CHECK ("store" IN ('App Store','Google Play')));
CREATE TABLE "release" ("releaseId" int PRIMARY KEY, "appId" int, "version" text, "releasedOn" date, "isHotfix" boolean);
CREATE TABLE "install" ("installId" uuid PRIMARY KEY, "appId" int, "network" text, "country" text, "deviceModel" text, "pushEnabled" boolean, "installedAt" timestamptz, "lastOpenAt" timestamptz, "uninstalledAt" timestamptz);
CREATE TABLE "inAppPurchase" ("purchaseId" bigint PRIMARY KEY, "installId" uuid, "productName" text, "priceUsd" numeric, "storeCutUsd" numeric, "refunded" boolean, "purchasedAt" timestamptz);
CREATE TABLE "crash" ("crashId" bigint PRIMARY KEY, "installId" uuid, "releaseId" int, "exception" text, "context" jsonb, "crashedAt" timestamptz);
CREATE TABLE "storeReview" ("reviewId" int PRIMARY KEY, "releaseId" int, "stars" int, "body" text, "postedOn" date, "repliedOn" date);
COMMENT ON COLUMN "install"."network" IS 'acquisition source: Organic, TikTok, Meta, Google Ads';
COMMENT ON COLUMN "crash"."context" IS 'keys: screen, battery_pct';
