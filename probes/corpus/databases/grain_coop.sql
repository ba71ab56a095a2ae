CREATE TABLE grower (grower_no int PRIMARY KEY, trading_name text, district text, shareholder boolean, member_since date);
CREATE TABLE commodity (commodity_code text PRIMARY KEY, commodity_name text, max_moisture numeric);
CREATE TABLE silo (silo_no int PRIMARY KEY, depot text, commodity_code text REFERENCES commodity, capacity_t numeric, stored_t numeric, aerated boolean, last_fumigated date);
CREATE TABLE weighbridge_ticket (ticket_no int PRIMARY KEY, grower_no int REFERENCES grower, commodity_code text REFERENCES commodity, silo_no int REFERENCES silo, truck_rego text, gross_t numeric, tare_t numeric, moisture numeric, protein numeric, grade text, weighed_at timestamp);
CREATE TABLE forward_contract (contract_no int PRIMARY KEY, grower_no int REFERENCES grower, commodity_code text REFERENCES commodity, tonnes numeric, price_per_t numeric, signed date, deliver_by date, status text CHECK (status IN ('open','fulfilled','washed_out')));
CREATE TABLE grower_payment (payment_no int PRIMARY KEY, grower_no int REFERENCES grower, amount numeric, levy numeric, paid date);
CREATE TABLE rain_gauge (station text, read_on date, mm numeric, PRIMARY KEY (station, read_on));
