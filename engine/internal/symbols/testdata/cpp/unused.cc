// The linker discards this. Its lines stay behind at address 0, and reach over the real code.
void Unused() {
  asm volatile(".fill 65536, 1, 0");
}
