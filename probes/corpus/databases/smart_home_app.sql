CREATE TABLE "user" ("id" text PRIMARY KEY, "email" text, "displayName" text, "tier" text CHECK ("tier" IN ('free','plus','pro')), "createdAt" timestamptz);
CREATE TABLE "home" ("id" text PRIMARY KEY, "userId" text, "nickname" text, "country" text, "awayMode" boolean);
CREATE TABLE "device" ("id" text PRIMARY KEY, "homeId" text, "name" text, "type" text CHECK ("type" IN ('thermostat','smart_plug','camera','door_lock','bulb')), "protocol" text, "isOnline" boolean, "state" jsonb, "pairedAt" timestamptz);
COMMENT ON COLUMN "device"."state" IS 'keys: battery (number), target_temp (number), mode';
CREATE TABLE "automation" ("id" text PRIMARY KEY, "homeId" text, "title" text, "trigger" text CHECK ("trigger" IN ('schedule','motion','geofence','sunset')), "enabled" boolean, "runCount" int, "lastRunAt" timestamptz);
CREATE TABLE "energySample" ("deviceId" text, "day" date, "wattHours" numeric);
CREATE TABLE "firmwareUpdate" ("id" text PRIMARY KEY, "deviceId" text, "toVersion" text, "succeeded" boolean, "startedAt" timestamptz, "finishedAt" timestamptz);
