import { create, toBinary, type MessageInitShape } from '@bufbuild/protobuf';
import {
  AttributeProto_AttributeType as AttributeType,
  ModelProtoSchema,
  TensorProto_DataLocation,
  TensorProto_DataType as DataType,
  type AttributeProtoSchema,
  type NodeProtoSchema,
  type TensorProtoSchema,
  type ValueInfoProtoSchema,
} from 'onnx-buf';
import { bytesOf } from '../model/floats.js';

/** The name of a tensor in a graph. */
export type Value = string;

export type Attributes = Record<string, number | readonly number[] | { float: number }>;

type Data = Float32Array | Int8Array | Uint8Array | BigInt64Array;
type TensorInit = MessageInitShape<typeof TensorProtoSchema>;

/** Keeps a large constant outside the graph, and says where. */
export type WeightStore = (bytes: Uint8Array) => { location: string; offset: number; length: number };

const MICROSOFT = 'com.microsoft';
const MICROSOFT_OPERATORS = new Set(['FusedMatMul', 'MatMulIntegerToFloat', 'QuickGelu', 'RotaryEmbedding']);
const MAX_INLINE_BYTES = 4096;

/** Builds an ONNX model, operator by operator. */
export class Graph {
  private readonly nodes: MessageInitShape<typeof NodeProtoSchema>[] = [];
  private readonly constants: TensorInit[] = [];
  private readonly inputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly outputs: MessageInitShape<typeof ValueInfoProtoSchema>[] = [];
  private readonly sharedValues = new Map<string, Value>();
  private named = 0;

  constructor(private readonly store?: WeightStore) {}

  /** A dimension given by name may differ between runs. */
  input(name: string, dims: readonly (number | string)[], type: 'float' | 'int64' = 'float'): Value {
    const dim = dims.map((size) => ({
      value:
        typeof size === 'string'
          ? { case: 'dimParam' as const, value: size }
          : { case: 'dimValue' as const, value: BigInt(size) },
    }));
    const elemType = type === 'float' ? DataType.FLOAT : DataType.INT64;
    this.inputs.push({ name, type: { value: { case: 'tensorType', value: { elemType, shape: { dim } } } } });
    return name;
  }

  output(name: string, value: Value): void {
    this.nodes.push({ opType: 'Identity', input: [value], output: [name] });
    this.outputs.push({ name });
  }

  constant(data: Data, dims: readonly number[] = [data.length]): Value {
    const name = this.freshName();
    this.constants.push({ name, dataType: dataTypeOf(data), dims: dims.map(BigInt), ...this.place(bytesOf(data)) });
    return name;
  }

  scalar(value: number): Value {
    return this.constant(Float32Array.of(value), []);
  }

  ints(...values: number[]): Value {
    return this.shared(values.join(), () => this.constant(BigInt64Array.from(values, BigInt)));
  }

  /** Makes a value once, however often it is asked for. */
  shared(key: string, make: () => Value): Value {
    const value = this.sharedValues.get(key) ?? make();
    this.sharedValues.set(key, value);
    return value;
  }

  op(type: string, inputs: readonly Value[], attributes: Attributes = {}): Value {
    return this.multiOp(type, inputs, attributes, 1)[0]!;
  }

  /** An operator with several results. */
  multiOp(type: string, inputs: readonly Value[], attributes: Attributes, results: number): Value[] {
    const output = Array.from({ length: results }, () => this.freshName());
    this.nodes.push({
      opType: type,
      domain: MICROSOFT_OPERATORS.has(type) ? MICROSOFT : '',
      input: [...inputs],
      output,
      attribute: Object.entries(attributes).map(([name, value]) => ({ name, ...attributeOf(value) })),
    });
    return output;
  }

  reshape(value: Value, ...dims: number[]): Value {
    return this.op('Reshape', [value, this.ints(...dims)]);
  }

  split(value: Value, axis: number, sizes: readonly number[]): Value[] {
    return this.multiOp('Split', [value, this.ints(...sizes)], { axis }, sizes.length);
  }

  serialise(): Uint8Array {
    const model = create(ModelProtoSchema, {
      irVersion: 10n,
      opsetImport: [
        { domain: '', version: 21n },
        { domain: MICROSOFT, version: 1n },
      ],
      graph: {
        name: 'askgate',
        node: this.nodes,
        initializer: this.constants,
        input: this.inputs,
        output: this.outputs,
      },
    });
    return toBinary(ModelProtoSchema, model);
  }

  private freshName(): Value {
    return `v${this.named++}`;
  }

  private place(bytes: Uint8Array<ArrayBuffer>): Pick<TensorInit, 'rawData' | 'dataLocation' | 'externalData'> {
    if (!this.store || bytes.length <= MAX_INLINE_BYTES) return { rawData: bytes };
    const externalData = Object.entries(this.store(bytes)).map(([key, value]) => ({ key, value: String(value) }));
    return { dataLocation: TensorProto_DataLocation.EXTERNAL, externalData };
  }
}

function dataTypeOf(data: Data): DataType {
  if (data instanceof Float32Array) return DataType.FLOAT;
  if (data instanceof Int8Array) return DataType.INT8;
  return data instanceof Uint8Array ? DataType.UINT8 : DataType.INT64;
}

function attributeOf(value: Attributes[string]): Omit<MessageInitShape<typeof AttributeProtoSchema>, '$typeName'> {
  if (typeof value === 'number') return { type: AttributeType.INT, i: BigInt(value) };
  if ('float' in value) return { type: AttributeType.FLOAT, f: value.float };
  return { type: AttributeType.INTS, ints: value.map(BigInt) };
}
