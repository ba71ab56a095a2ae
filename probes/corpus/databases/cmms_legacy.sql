CREATE TABLE "EQUIP" ("EQ_ID" int PRIMARY KEY, "EQ_NAME" text, "EQ_TYPE" text, "MFR" text, "AREA" text, "CRIT" char(1), "INSTALL_DT" date, "WARR_END_DT" date);
COMMENT ON COLUMN "EQUIP"."CRIT" IS 'criticality A, B or C';
CREATE TABLE "TECH" ("TECH_ID" int PRIMARY KEY, "TECH_NAME" text, "TRADE" text, "HR_RATE" numeric, "CONTRACTOR" boolean);
CREATE TABLE "WO" ("WO_NO" int PRIMARY KEY, "EQ_ID" int REFERENCES "EQUIP", "TECH_ID" int REFERENCES "TECH", "WO_TYPE" char(2), "DESCR" text, "OPEN_DT" date, "DUE_DT" date, "CLOSE_DT" date, "LABOR_HRS" numeric, "DOWN_HRS" numeric);
COMMENT ON TABLE "WO" IS 'work orders';
COMMENT ON COLUMN "WO"."WO_TYPE" IS 'PM preventive, CM corrective, EM emergency';
CREATE TABLE "PART" ("PART_ID" int PRIMARY KEY, "PART_NAME" text, "UNIT_COST" numeric, "QOH" int, "MIN_QTY" int);
COMMENT ON COLUMN "PART"."QOH" IS 'quantity on hand';
CREATE TABLE "WO_PART" ("WO_NO" int REFERENCES "WO", "PART_ID" int REFERENCES "PART", "QTY" int, PRIMARY KEY ("WO_NO", "PART_ID"));
