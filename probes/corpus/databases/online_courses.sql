CREATE TABLE users (id bigint PRIMARY KEY, name text, email text, country text, role text CHECK (role IN ('learner','instructor','admin')), confirmed_at timestamp, created_at timestamp);
CREATE TABLE courses (id bigint PRIMARY KEY, instructor_id bigint, title text, topic text, level text CHECK (level IN ('beginner','intermediate','advanced')), price_cents int, published boolean);
CREATE TABLE lessons (id bigint PRIMARY KEY, course_id bigint, title text, position int, video_seconds int, free_preview boolean);
CREATE TABLE enrollments (id bigint PRIMARY KEY, user_id bigint, course_id bigint, paid_cents int, coupon_code text, progress_pct int, created_at timestamp, completed_at timestamp);
CREATE TABLE quiz_attempts (id bigint PRIMARY KEY, user_id bigint, lesson_id bigint, score int, passed boolean, created_at timestamp);
CREATE TABLE reviews (id bigint PRIMARY KEY, user_id bigint, course_id bigint, stars int, body text, created_at timestamp);
CREATE VIEW course_ratings AS SELECT c.id AS course_id, c.title, avg(r.stars) AS avg_stars, count(*) AS review_count FROM courses c JOIN reviews r ON r.course_id = c.id GROUP BY c.id, c.title;
