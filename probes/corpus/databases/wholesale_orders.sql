CREATE TABLE slsmn (slsmn_no int PRIMARY KEY, slsmn_nm text, terr text, comm_pct numeric);
CREATE TABLE custmast (cust_no int PRIMARY KEY, cust_nm text, city text, st char(2), slsmn_no int, tax_exempt boolean);
CREATE TABLE itemmast (item_no text PRIMARY KEY, item_desc text, prod_line text, case_qty int, unit_cost numeric, list_prc numeric, qty_on_hand int, reord_pt int, discont boolean);
CREATE TABLE ordhdr (ord_no int PRIMARY KEY, cust_no int, ord_dt date, req_dt date, ship_dt date, ship_via text, frt_amt numeric);
CREATE TABLE orddtl (ord_no int, line_no int, item_no text, qty_ord int, qty_shp int, unit_prc numeric, ext_amt numeric, PRIMARY KEY (ord_no, line_no));
