CREATE SCHEMA inv; CREATE SCHEMA mon;
CREATE TABLE inv.pop (pop_code text PRIMARY KEY, city text, country text, racks int, has_generator boolean);
CREATE TABLE inv.node (node_id int PRIMARY KEY, hostname text, pop_code text REFERENCES inv.pop, role text CHECK (role IN ('core','edge','access','firewall')), vendor text, sw_version text, mgmt_ip inet, eol_date date, uplink_node_id int REFERENCES inv.node);
CREATE TABLE inv.circuit (circuit_id int PRIMARY KEY, circuit_ref text, a_node_id int REFERENCES inv.node, z_node_id int REFERENCES inv.node, carrier text, gbps int, mrc numeric, term_end date, protected boolean);
COMMENT ON COLUMN inv.circuit.mrc IS 'monthly recurring cost';
CREATE TABLE mon.traffic (circuit_id int REFERENCES inv.circuit, ts timestamptz, in_mbps numeric, out_mbps numeric, loss_pct numeric, rtt_ms numeric);
CREATE TABLE mon.alarm (alarm_id bigint PRIMARY KEY, node_id int REFERENCES inv.node, alarm_type text, level text CHECK (level IN ('MINOR','MAJOR','CRITICAL')), raised timestamptz, cleared timestamptz);
CREATE TABLE mon.change_window (change_ref text PRIMARY KEY, node_id int REFERENCES inv.node, engineer text, summary text, starts timestamptz, ends timestamptz, approved boolean);
