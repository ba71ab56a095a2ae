CREATE TABLE Product (ProductID int PRIMARY KEY, ProductName text, Edition text CHECK (Edition IN ('Standard','Professional','Ultimate')), ListPrice numeric, EndOfLife date);
CREATE TABLE Reseller (ResellerID int PRIMARY KEY, ResellerName text, PartnerLevel text CHECK (PartnerLevel IN ('Silver','Gold','Platinum')), MarginPct numeric);
CREATE TABLE Customer (CustomerID int PRIMARY KEY, OrgName text, Country text, IsAcademic boolean);
CREATE TABLE License (LicenseID int PRIMARY KEY, LicenseKey text, CustomerID int REFERENCES Customer, ProductID int REFERENCES Product, ResellerID int REFERENCES Reseller, Seats int, PricePaid numeric, IssueDate date, ExpiryDate date, IsTrial boolean);
CREATE TABLE Activation (ActivationID int PRIMARY KEY, LicenseID int REFERENCES License, MachineName text, OS text, AppVersion text, ActivatedAt timestamp, DeactivatedAt timestamp);
CREATE TABLE Renewal (RenewalID int PRIMARY KEY, LicenseID int REFERENCES License, QuotedAmount numeric, QuotedOn date, Outcome text CHECK (Outcome IN ('Open','Renewed','Lapsed')));
COMMENT ON COLUMN License.ResellerID IS 'null for direct sales';
COMMENT ON COLUMN License.ExpiryDate IS 'null for perpetual licenses';
