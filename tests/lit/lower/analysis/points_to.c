// The fields of a struct are told apart, so the input stays read-only even though nothing is inlined.
// RUN: %unpoint compile %s --entry fields -O0 -o %t.spv --reflect - | FileCheck %s --check-prefix=FIELDS
// FIELDS: "name": "out"
// FIELDS: "access": "read_write"
// FIELDS: "name": "in"
// FIELDS: "access": "read",
struct Ends { int *to; const int *from; };
static void move(struct Ends *ends) { *ends->to = *ends->from; }
void fields(int *out, const int *in) { move(&(struct Ends){out, in}); }

// A pointer that the host stored may reach any buffer, even one that the code never names.
// RUN: %unpoint compile %s --entry host -o %t.spv --reflect - | FileCheck %s --check-prefix=HOST
// HOST: "name": "unnamed"
// HOST: "access": "read_write"
// HOST-NEXT: "region": 2
// RUN: %python -c "open(r'%t.bin', 'wb').write((2 * 2**32 + 4).to_bytes(8, 'little'))"
// RUN: %unpoint run %s --entry host --threads 1 --arg table=%t.bin --arg unnamed=zeros:8 --save unnamed=%t.out
// RUN: od -An -td4 %t.out | FileCheck %s --check-prefix=STORED
// STORED: 0 7
void host(int **table, int *unnamed) { *table[0] = 7; }
