CREATE TABLE wf_park (park_id int PRIMARY KEY, park_name text, country text, offshore boolean, tariff_per_mwh numeric);
CREATE TABLE wf_turbine (turbine_id int PRIMARY KEY, park_id int REFERENCES wf_park, tag text, oem text, rated_mw numeric, hub_height_m int, commissioned date);
CREATE TABLE wf_daily (turbine_id int REFERENCES wf_turbine, day date, mwh numeric, curtailed_mwh numeric, avg_wind_ms numeric, availability_pct numeric, gearbox_temp_c numeric, PRIMARY KEY (turbine_id, day));
CREATE TABLE wf_stop (stop_id bigint PRIMARY KEY, turbine_id int REFERENCES wf_turbine, category text CHECK (category IN ('fault','icing','grid','scheduled_service','high_wind')), began timestamptz, ended timestamptz, lost_mwh numeric);
CREATE TABLE wf_blade_inspection (inspection_id int PRIMARY KEY, turbine_id int REFERENCES wf_turbine, inspected_on date, method text CHECK (method IN ('drone','rope','ground')), damage_class int, remarks text, repair_quote numeric);
CREATE VIEW v_park_capacity AS SELECT p.park_name, count(*) AS turbines, sum(t.rated_mw) AS installed_mw FROM wf_park p JOIN wf_turbine t USING (park_id) GROUP BY p.park_name;
