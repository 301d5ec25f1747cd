// Two billion instructions, and a thousandth more for the loop.
int main() {
  for (int round = 0; round < 1'000'000; ++round) asm volatile(".rept 2000\nnop\n.endr");
}
