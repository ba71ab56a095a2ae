CREATE TABLE dim_hotel (hotel_key int PRIMARY KEY, hotel_name text, brand text, city text, country text, star_rating int, room_count int);
CREATE TABLE dim_guest (guest_key int PRIMARY KEY, guest_name text, nationality text, loyalty_tier text CHECK (loyalty_tier IN ('NONE','SILVER','GOLD','PLATINUM')));
CREATE TABLE dim_channel (channel_key int PRIMARY KEY, channel_name text, is_direct boolean, commission_pct numeric);
CREATE TABLE dim_room_type (room_type_key int PRIMARY KEY, room_type_name text, max_occupancy int);
CREATE TABLE fact_stay (stay_key bigint PRIMARY KEY, hotel_key int REFERENCES dim_hotel, guest_key int REFERENCES dim_guest, channel_key int REFERENCES dim_channel, room_type_key int REFERENCES dim_room_type, booking_date date, arrival_date date, nights int, adults int, children int, room_revenue numeric, fnb_revenue numeric, is_cancelled boolean);
COMMENT ON COLUMN fact_stay.fnb_revenue IS 'food and beverage';
CREATE TABLE fact_review (review_key bigint PRIMARY KEY, hotel_key int REFERENCES dim_hotel, review_date date, score numeric, comment text);
