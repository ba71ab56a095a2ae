import type { Random } from '../random.js';
import { lessonOf, type Assignment, type Lesson } from './lesson.js';
import type { BadQuestion, Subject } from './subject.js';

/** A data set, and its share of the lessons. */
export interface Source {
  readonly subjects: readonly Subject[];
  readonly weight: number;
}

/** How many of each a lesson aims for. */
export interface LessonSize {
  readonly good: number;
  readonly twins: number;
  /** Written for the schema, or else borrowed from another. */
  readonly bad: number;
}

const MAX_SUBJECTS = 6;
const LONG_SCHEMA_SHARE = 0.1;
const PADDING_SUBJECTS = 3;

/** Deals items in random order, and none twice until all have been dealt. */
class Deck<Item> {
  private left: Item[] = [];

  constructor(
    private readonly items: readonly Item[],
    private readonly random: Random,
  ) {}

  deal(count: number): Item[] {
    if (this.left.length === 0) this.left = this.random.shuffled(this.items);
    return this.left.splice(0, count);
  }
}

/** An endless supply of lessons, drawn from several data sets. */
export class Course {
  private readonly decks = new WeakMap<readonly unknown[], Deck<unknown>>();
  /** Questions that no schema answers. */
  private readonly strays: readonly BadQuestion[];

  constructor(
    private readonly sources: readonly Source[],
    offTopic: readonly string[],
    private readonly random: Random,
  ) {
    const written = sources.flatMap(({ subjects }) => subjects.flatMap(({ bad }) => bad));
    const portable = written.filter(({ kind }) => kind !== 'missing_data' && kind !== 'ambiguous');
    this.strays = [
      ...portable,
      ...offTopic.slice(0, portable.length / 2).map((question) => ({ question, kind: 'off_topic' as const })),
    ];
  }

  next(size: LessonSize): Lesson {
    const { subjects } = this.random.pickWeighted(this.sources, ({ weight }) => weight);
    const assignments: Assignment[] = [];
    let wanted = size.good;
    while (wanted > size.good / 2 && assignments.length < MAX_SUBJECTS) {
      assignments.push(
        this.assign(this.deal(subjects, 1)[0]!, { ...size, good: wanted, bad: assignments.length ? 0 : size.bad }),
      );
      wanted -= assignments.at(-1)!.good.length;
    }
    if (this.random.chance(LONG_SCHEMA_SHARE)) {
      const padding = Array.from({ length: PADDING_SUBJECTS }, () => this.random.pick(subjects)!);
      const unasked = { good: [], twins: 0, bad: [], tokens: 300 };
      assignments.push(...padding.map((subject) => ({ subject, ...unasked })));
    }
    return lessonOf(assignments, this.random);
  }

  private assign(subject: Subject, size: LessonSize): Assignment {
    const isLoneTwin = subject.good.length === 1 && this.random.chance(size.twins / (size.twins + size.good));
    const good = isLoneTwin ? [] : this.deal(subject.good, size.good);
    const written = this.deal(subject.bad, size.bad);
    const borrowed = written.length === 0 && size.bad > 0 ? this.deal(this.strays, 1) : [];
    return {
      subject,
      good,
      twins: size.twins,
      bad: [...written, ...borrowed],
      tokens: this.random.pick([0, 250, 500])!,
    };
  }

  private deal<Item>(items: readonly Item[], count: number): Item[] {
    if (!this.decks.has(items)) this.decks.set(items, new Deck(items, this.random));
    return (this.decks.get(items) as Deck<Item>).deal(count);
  }
}
