CREATE TABLE sales_export ("Row ID" int PRIMARY KEY, "Invoice No" text, "Invoice Date" date, "Dispatch Date" date, "Carrier" text, "Client" text, "Client Type" text, "Town" text, "County" text, "Sales Rep" text, "Channel" text, "SKU" text, "Item" text, "Product Group" text, "Qty" int, "Unit Price" numeric, "Discount %" numeric, "Net Sales" numeric, "VAT" numeric, "Cost" numeric, "Freight" numeric, "Returned" boolean, "Promo Code" text, "Notes" text);
CREATE TABLE rep_targets ("Sales Rep" text PRIMARY KEY, "Team" text, "Annual Target" numeric, "Start Date" date);
COMMENT ON TABLE sales_export IS 'one row per invoice line';
COMMENT ON COLUMN sales_export."Client Type" IS 'School, Council, Small Business, Corporate';
COMMENT ON COLUMN sales_export."Channel" IS 'Web, Phone, Field';
