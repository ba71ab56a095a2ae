CREATE TABLE glasshouses (gh_id int PRIMARY KEY, label text, area_m2 int, has_led boolean, grower text);
CREATE TABLE cultivars (cultivar_id int PRIMARY KEY, name text, vegetable text CHECK (vegetable IN ('tomato','cucumber','pepper','aubergine')), breeder text, resistances text[]);
CREATE TABLE plantings (planting_id int PRIMARY KEY, gh_id int REFERENCES glasshouses, cultivar_id int REFERENCES cultivars, plants int, planted date, cleared date);
CREATE TABLE harvests (harvest_id int PRIMARY KEY, planting_id int REFERENCES plantings, picked_on date, class1_kg numeric, class2_kg numeric, waste_kg numeric, crew text);
CREATE TABLE climate_days (gh_id int REFERENCES glasshouses, day date, min_temp numeric, max_temp numeric, gas_m3 numeric, water_l numeric, PRIMARY KEY (gh_id, day));
CREATE TABLE scouting (scout_id int PRIMARY KEY, gh_id int REFERENCES glasshouses, seen_on date, pest text, trap_count int, treated_on date);
