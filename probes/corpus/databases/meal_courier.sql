CREATE TYPE order_state AS ENUM ('PLACED','PREPARING','OUT_FOR_DELIVERY','DELIVERED','CANCELLED');
CREATE TABLE "User" (id text PRIMARY KEY, name text, email text, "isPlusMember" boolean, "createdAt" timestamptz);
CREATE TABLE "Restaurant" (id text PRIMARY KEY, name text, cuisine text, city text, "commissionRate" numeric, "acceptingOrders" boolean);
CREATE TABLE "Courier" (id text PRIMARY KEY, name text, vehicle text CHECK (vehicle IN ('bicycle','scooter','car')), "onboardedAt" timestamptz);
CREATE TABLE "Order" (id int PRIMARY KEY, "userId" text REFERENCES "User", "restaurantId" text REFERENCES "Restaurant", "courierId" text REFERENCES "Courier", state order_state, subtotal numeric, "deliveryFee" numeric, tip numeric, "promoCode" text, "distanceKm" numeric, "placedAt" timestamptz, "promisedAt" timestamptz, "deliveredAt" timestamptz);
CREATE TABLE "Refund" (id int PRIMARY KEY, "orderId" int REFERENCES "Order", reason text CHECK (reason IN ('missing_item','cold_food','late','wrong_order')), amount numeric, "issuedAt" timestamptz);
