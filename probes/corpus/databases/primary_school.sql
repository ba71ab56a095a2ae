CREATE TABLE teacher (teacherid int PRIMARY KEY, teachername text, parttime boolean, startdate date);
CREATE TABLE classgroup (classid int PRIMARY KEY, classname text, yeargroup int, teacherid int, room text);
CREATE TABLE pupil (pupilid int PRIMARY KEY, firstname text, lastname text, birthdate date, classid int, freemeals boolean, allergies text, leftdate date);
CREATE TABLE guardian (guardianid int PRIMARY KEY, guardianname text, mobile text, email text);
CREATE TABLE pupilguardian (pupilid int, guardianid int, relationship text, isprimary boolean);
CREATE TABLE attendance (pupilid int, schoolday date, mark text CHECK (mark IN ('present','late','ill','unauthorised')), minuteslate int);
CREATE TABLE testscore (pupilid int, subject text, testdate date, score int, outof int);
CREATE TABLE behaviour (behaviourid int PRIMARY KEY, pupilid int, teacherid int, loggedon date, points int, note text);
COMMENT ON COLUMN behaviour.points IS 'positive for merits, negative for sanctions';
