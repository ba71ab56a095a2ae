CREATE TYPE "Stage" AS ENUM ('APPLIED','PHONE_SCREEN','ONSITE','OFFER','HIRED','REJECTED');
CREATE TABLE "Recruiter" ("id" uuid PRIMARY KEY, "name" text, "email" text);
CREATE TABLE "Job" ("id" uuid PRIMARY KEY, "title" text, "department" text, "location" text, "salaryMin" int, "salaryMax" int, "recruiterId" uuid REFERENCES "Recruiter", "openedAt" timestamptz, "closedAt" timestamptz);
CREATE TABLE "Candidate" ("id" uuid PRIMARY KEY, "fullName" text, "email" text, "yearsExperience" int, "skills" text[], "needsVisa" boolean, "linkedinUrl" text);
CREATE TABLE "Application" ("id" uuid PRIMARY KEY, "jobId" uuid REFERENCES "Job", "candidateId" uuid REFERENCES "Candidate", "stage" "Stage", "source" text CHECK ("source" IN ('referral','job_board','agency','careers_page')), "appliedAt" timestamptz, "hiredAt" timestamptz);
CREATE TABLE "Interview" ("id" uuid PRIMARY KEY, "applicationId" uuid REFERENCES "Application", "interviewerName" text, "scheduledAt" timestamptz, "durationMinutes" int, "score" int);
CREATE TABLE "Offer" ("id" uuid PRIMARY KEY, "applicationId" uuid REFERENCES "Application", "baseSalary" int, "signingBonus" int, "accepted" boolean, "sentAt" timestamptz);
