CREATE TYPE "SwipeKind" AS ENUM ('LIKE','PASS','SUPERLIKE');
CREATE TABLE "Profile" (id int PRIMARY KEY, "displayName" text, age int, gender text CHECK (gender IN ('woman','man','nonbinary')), city text, interests text[], "photoVerified" boolean, "createdAt" timestamp, "lastSeenAt" timestamp, "deletedAt" timestamp);
CREATE TABLE "Swipe" (id bigint PRIMARY KEY, "swiperId" int, "targetId" int, kind "SwipeKind", "createdAt" timestamp);
CREATE TABLE "Conversation" (id int PRIMARY KEY, "matchedAt" timestamp, "unmatchedAt" timestamp);
COMMENT ON TABLE "Conversation" IS 'one per match';
CREATE TABLE "Message" (id bigint PRIMARY KEY, "conversationId" int, "senderId" int, body text, "sentAt" timestamp);
CREATE TABLE "Subscription" (id int PRIMARY KEY, "profileId" int, tier text CHECK (tier IN ('plus','gold')), store text CHECK (store IN ('app_store','play_store','web')), "priceCents" int, status text CHECK (status IN ('trialing','active','past_due','canceled')), "startedAt" timestamp);
CREATE TABLE "Block" ("blockerId" int, "blockedId" int, reason text, "createdAt" timestamp);
