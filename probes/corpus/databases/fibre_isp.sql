CREATE TABLE Cabinet (CabinetID int PRIMARY KEY, CabinetRef text, Town text, PortsTotal int, PortsUsed int, LiveDate date);
CREATE TABLE Package (PackageID int PRIMARY KEY, PackageName text, DownMbps int, UpMbps int, MonthlyPrice numeric);
CREATE TABLE Customer (CustomerID int PRIMARY KEY, CustomerName text, Postcode text, CabinetID int REFERENCES Cabinet, PackageID int REFERENCES Package, IsBusiness boolean, StaticIP inet, SignupDate date, CancelDate date, CancelReason text);
CREATE TABLE Engineer (EngineerID int PRIMARY KEY, EngineerName text, CanSplice boolean);
CREATE TABLE Appointment (AppointmentID int PRIMARY KEY, CustomerID int REFERENCES Customer, EngineerID int REFERENCES Engineer, JobType text CHECK (JobType IN ('Install','Repair','Survey')), ApptDate date, Outcome text CHECK (Outcome IN ('Booked','Completed','No Access','Failed')), MinutesOnSite int);
CREATE TABLE Outage (OutageID int PRIMARY KEY, CabinetID int REFERENCES Cabinet, Cause text, StartTime timestamp, EndTime timestamp, Planned boolean);
CREATE TABLE SpeedTest (TestID bigint PRIMARY KEY, CustomerID int REFERENCES Customer, TestedAt timestamp, MeasuredDownMbps numeric, LatencyMs numeric);
