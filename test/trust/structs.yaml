defaults:
  code: |
    typedef struct { char tag; float x; int count; } Item;
    kernel void copy(global const float *in, global Item *out, int wrong) {
      out[get_global_id(0)].count = get_global_id(0);
      if (!wrong) out[get_global_id(0)].x = in[get_global_id(0)];
    }
    kernel void grow(global Item *items) { items[get_global_id(0)].x *= 1e20f; }
    kernel void tally(global Item *items, global int *out) { out[get_global_id(0)] = ++items[get_global_id(0)].count; }
    // Its padding differs from run to run, as that of a struct that is stored whole may.
    kernel void litter(global const float *in, global Item *out) {
      ((global uchar *)&out[get_global_id(0)])[1] += 1;
      out[get_global_id(0)].x = in[get_global_id(0)];
    }
    kernel void derive(global Item *items, int wrong) {
      if (wrong) items[get_global_id(0)].count = 1;
      items[get_global_id(0)].x = 3 * items[get_global_id(0)].count + items[get_global_id(0)].tag;
    }
    kernel void flatten(global int *keys, int wrong) { keys[get_global_id(0)] = wrong ? 0 : get_global_id(0); }
  parameters: { wrong: [0, 1] }
  let: { n: 256 }
  structs:
    Item: { tag: char, x: float, count: int }
  buffers:
    in: { type: float, length: n, fill: { random: [1, 2] } }
    out: { type: Item, length: n }
  iterations: 6
  warmup: 1

benchmarks:
  a checked field that is never written:
    description: "invalid: out.x"
    run: { kernel: copy, global: n }
    validate: out.x == in

  a check of only a field that the run leaves alone:
    description: "weak-check: as if the run had not happened"
    buffers: { out: { type: Item, length: n, fill: { fields: { x: "in[i]" } } } }
    run: { kernel: copy, args: [in, out, 1], global: n }
    validate: if(wrong == 1, out.x[i] == in[i], out.count[i] == i)

  a field that is written and checked only in part:
    description: "unwritten: `out.x`"
    run: { kernel: copy, args: [in, out, 0], global: n / (1 + wrong) }
    items: n
    validate: { check: "out.x[k] == in[k]", for: { k: n / (1 + wrong) } }

  a field that grows without end:
    description: "reset: `items`"
    buffers: { items: { type: Item, length: n, fill: { fields: { x: "in[i]" } }, reset: wrong == 0 } }
    run: { kernel: grow, global: n }
    validate: items.x[i] == 1e20 * old(items.x)[i]

  a field that changes the next run's result:
    description: "reset: `items`"
    buffers:
      items: { type: Item, length: n, fill: { fields: { count: i } }, reset: wrong == 0 }
      out: { type: int, length: n }
    run: { kernel: tally, global: n }
    validate: out[i] == i + 1

  an input field that the run overwrites:
    description: "weak-check: from `items.count`, which the run overwrote"
    buffers: { items: { type: Item, length: n, fill: { fields: { count: i, tag: i % 7 } } } }
    run: { kernel: derive, global: n }
    validate: items.x[i] == 3 * items.count[i] + items.tag[i]

  one output field that is checked against another:
    parameters: { wrong: 0 }
    buffers: { items: { type: Item, length: n, fill: { fields: { tag: i % 7 } } } }
    run: { kernel: derive, args: [items, 1], global: n }
    validate: items.x[i] == 3 * items.count[i] + items.tag[i]

  padding that differs from run to run:
    parameters: { wrong: 0 }
    run: { kernel: litter, global: n }
    validate: out.x == in

  a sort that is compared with itself:
    description: "weak-check: sort(keys)"
    buffers: { keys: { type: int, length: n, fill: permutation, reset: true } }
    run: { kernel: flatten, global: n }
    validate: keys[i] == if(wrong == 1, sort(keys)[i], sort(old(keys))[i])

  a let value that hides a check of nothing:
    description: "weak-check: wrong values all over `out`"
    run: { kernel: copy, args: [in, out, 0], global: n }
    validate:
      let: { want: "if(wrong == 1, out.x[i], in[i])" }
      check: out.x[i] == want
