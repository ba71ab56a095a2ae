CREATE TABLE taxon (taxon_id int PRIMARY KEY, sci_name text, common_name text, family text, red_list text CHECK (red_list IN ('LC','NT','VU','EN','CR')), invasive boolean);
COMMENT ON COLUMN taxon.red_list IS 'LC least concern, NT near threatened, VU vulnerable, EN endangered, CR critically endangered';
CREATE TABLE plot (plot_code text PRIMARY KEY, reserve text, habitat text, elev_m int, area_ha numeric, grazed boolean);
CREATE TABLE observer (observer_id int PRIMARY KEY, name text, affiliation text);
CREATE TABLE survey (survey_id int PRIMARY KEY, plot_code text REFERENCES plot, observer_id int REFERENCES observer, began timestamptz, ended timestamptz, weather jsonb);
COMMENT ON COLUMN survey.weather IS 'keys: temp_c (number), sky (clear, cloudy, rain)';
CREATE TABLE sighting (sighting_id bigint PRIMARY KEY, survey_id int REFERENCES survey, taxon_id int REFERENCES taxon, n_individuals int, verified boolean, remarks text);
CREATE TABLE soil_core (core_id int PRIMARY KEY, plot_code text REFERENCES plot, taken_on date, depth_cm int, ph numeric, carbon_pct numeric, nitrogen_pct numeric, analysed_on date);
