defaults:
  source: structs.cl
  iterations: 2
  warmup: 0
  let: { n: 6 }
  structs:
    Body: { at: float3, mass: float, ids: "short[3]" }
    Settings: { n: int, step: float }
    Box: { low: float2, high: float2 }
    Node: { tag: uchar, boxes: "Box[2]", id: long }
    Tight: { tag: uchar, value: int, packed: true }
    Tagged: { key: int, value: float }
  buffers:
    bodies: { type: Body, length: n, fill: { fields: { at: random, mass: 1 + i % 3 } }, reset: true }
    out: { type: int, length: n }
  run: { kernel: move, args: [bodies, { type: Settings, value: { n: n, step: 0.25 } }, null], global: n }
  validate: bodies.at[i] == old(bodies.at)[i] + 0.25

benchmarks:
  structs are buffers and arguments, and null is no buffer:
    parameters: { wrong: [0, 1] }
    run:
      kernel: move
      args: [bodies, { type: Settings, value: { n: n - wrong, step: 0.25 } }, null]
      global: n
    validate:
      - bodies.at[i] == old(bodies.at)[i] + 0.25
      - bodies.mass == [1, 2, 3, 1, 2, 3]
      - count(bodies.at) == 18 && count(bodies.ids) == 18 && sizeof(Body) == 32 && bodies.mass[0] == 1

  structs lie across pages, and are shared among threads:
    let: { n: 300007 }

  a field without a fill is poison, and a typedef takes a plain number:
    buffers: { heavy: { type: Body, length: n } }
    run: { kernel: weigh, args: [bodies, heavy, 2], global: n }
    validate: ["heavy.mass[i] == 2 + 2 * (i % 3)", "isnan(heavy.at[i])"]

  structs nest, in arrays too:
    buffers:
      nodes:
        type: Node
        length: n
        fill: { fields: { boxes: { fields: { low: 0, high: i } }, id: 2 ** 60 + i } }
        reset: true
    run:
      kernel: widen
      global: n
      args:
        - nodes
        - type: Node
          value: { tag: 0, id: -3, boxes: [{ low: 0, high: [10, 20] }, { low: 0, high: [30, 40] }] }
    validate: ["nodes.boxes.high[i] == i + 10 * (1 + i % 4)", "nodes.id[i] == 2 ** 60 + i - 3"]

  a packed struct has no gaps:
    buffers: { tight: { type: Tight, fill: { fields: { tag: [1, 2, 3, 4, 5, 6], value: -100 * i } } } }
    run: { kernel: unpack, args: [tight, out], global: n }
    validate: out[i] == 1 - 99 * i && sizeof(tight) == 30

  packed fields lie across pages:
    let: { n: 200003 }
    buffers: { tight: { type: Tight, length: n, fill: random } }
    run: { kernel: unpack, args: [tight, out], global: n }
    validate: out[i] == int(tight.tag[i] + tight.value[i])

  a kernel takes a tagged struct, or its words:
    parameters: { kernel: [keys, words] }
    buffers: { pairs: { type: Tagged, length: n, fill: random } }
    run: { kernel: $kernel, args: [pairs, out], global: n }
    validate: out == pairs.key

  a fill reads a field, and a copy moves structs:
    buffers:
      masses: { type: float, length: n, fill: "2 * bodies.mass[i]" }
      back: { type: Body, length: 2, memory: host }
    run: { copy: bodies, from: 4, to: back }
    validate: back.mass[i] == masses[i + 4] / 2

  16-bit floats are fields too:
    structs: { Halves: { brain: bfloat16, small: half } }
    buffers: { both: { type: Halves, length: 1 } }
    run: { kernel: put, args: [both, { type: Halves, value: { brain: -2.5, small: 0.75 } }], global: 1 }
    validate: both.brain[0] == -2.5 && both.small[0] == 0.75

  until reads a field:
    buffers: { state: { type: Settings, length: 1, fill: { fields: { n: 5, step: 0 } }, reset: true } }
    run: { for: { turn: 9 }, until: "state.n[0] == 2", do: { kernel: count_down, global: 1 } }
    validate: state.n[0] == 2

  fields in another order:
    description: "error: `mass` begins at byte 0 in the suite, but at byte 16 in the kernel"
    structs: { Body: { mass: float, at: float3, ids: "short[3]" } }

  three floats in place of a vector:
    description: "error: `at` has 12 bytes in the suite, but 16 in the kernel"
    structs: { Body: { at: "float[3]", mass: float, ids: "short[3]" } }

  a field of another type:
    description: "error: `n` is of float in the suite, but of 32-bit integers in the kernel"
    structs: { Settings: { n: float, step: float } }

  a field that the kernel lacks:
    description: "error: that has no field `names`"
    structs: { Body: { at: float3, mass: float, names: "short[3]" } }

  a struct that is packed only in the kernel:
    description: "error: `value` begins at byte 4 in the suite, but at byte 1 in the kernel"
    structs: { Tight: { tag: uchar, value: int } }
    buffers: { tight: { type: Tight, length: n, fill: random } }
    run: { kernel: unpack, args: [tight, out], global: n }
    validate: out[i] != 0

  a struct that ends early:
    description: "error: after `key` it ends at 4 bytes in the suite, but at 8 in the kernel"
    structs: { Tagged: { key: int } }
    buffers: { pairs: { type: Tagged, length: n, fill: random } }
    run: { kernel: keys, args: [pairs, out], global: n }
    validate: out == pairs.key

  null for a number:
    description: "error: `null`"
    run: { kernel: weigh, args: [bodies, bodies, null], global: n }
