CREATE TABLE player (id int PRIMARY KEY, nick text UNIQUE, title text CHECK (title IN ('GM','IM','FM')), federation text, rating int, is_bot boolean, joined date);
CREATE TABLE opening (eco char(3) PRIMARY KEY, name text);
CREATE TABLE tournament (id int PRIMARY KEY, name text, format text CHECK (format IN ('swiss','arena','knockout')), held_on date, prize_pool numeric, winner_id int REFERENCES player);
CREATE TABLE game (id bigint PRIMARY KEY, white_id int REFERENCES player, black_id int REFERENCES player, tournament_id int REFERENCES tournament, eco char(3) REFERENCES opening, speed text CHECK (speed IN ('bullet','blitz','rapid','classical')), rated boolean, result text CHECK (result IN ('white_win','black_win','draw')), ended_by text CHECK (ended_by IN ('checkmate','resignation','timeout','agreement','stalemate')), moves int, started timestamptz, finished timestamptz);
CREATE TABLE puzzle (id int PRIMARY KEY, difficulty int, themes text[]);
CREATE TABLE puzzle_try (player_id int REFERENCES player, puzzle_id int REFERENCES puzzle, solved boolean, seconds int, tried timestamptz);
