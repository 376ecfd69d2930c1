// A program whose calls can be counted by hand.
static volatile int sink;

void spin(int n) {
	for (int i = 0; i < n; i++) sink += i;
}

int fib(int n) { return n < 2 ? n : fib(n - 1) + fib(n - 2); }

void light(void) {
	for (int i = 0; i < 10; i++) spin(10);
}

void heavy(void) {
	spin(5000);
	spin(fib(10));
}

int main(void) {
	light();
	heavy();
	return 0;
}
