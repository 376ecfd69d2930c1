package disasm

import (
	"bytes"
	"debug/elf"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"
	"testing"

	"proflens/internal/testinput"
)

func run(t *testing.T, program string, args ...string) string {
	t.Helper()
	if runtime.GOOS != "linux" || runtime.GOARCH != "amd64" {
		t.Skip("needs the compilers of x86-64 Linux")
	}
	out, err := exec.Command(testinput.Program(t, program), args...).Output()
	if err != nil {
		t.Fatalf("%s %q: %v", program, args, err)
	}
	return string(out)
}

var branchTarget = regexp.MustCompile(`\b([0-9a-f]+) <`)

// agree sweeps all the code of a file in one go, and returns how many instructions there are, and how many are unknown.
func agree(t *testing.T, machine, objdump, path string) (all, unknown int) {
	t.Helper()
	file, err := elf.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text := file.Section(".text")
	code, err := text.Data()
	if err != nil {
		t.Fatal(err)
	}
	ours := For(machine).All(code, text.Addr)
	for line := range strings.Lines(run(t, objdump, "-d", "-z", "-j", ".text", "--no-show-raw-insn", path)) {
		digits, theirs, ok := strings.Cut(strings.TrimSpace(line), ":\t")
		if !ok {
			continue
		}
		if all == len(ours) || strconv.FormatUint(ours[all].Address, 16) != digits {
			t.Fatalf("objdump has %s at %s, and we have %+v", theirs, digits, ours[max(all-2, 0):min(all+1, len(ours))])
		}
		in := ours[all]
		all++
		if strings.HasPrefix(in.Text, ".byte") {
			unknown++
			continue
		}
		if m := branchTarget.FindStringSubmatch(theirs); m != nil && in.Flow != Onward && strconv.FormatUint(in.Target|in.Slot, 16) != m[1] {
			t.Errorf("objdump has %s at %s, and we have %+v", theirs, digits, in)
		}
		// The library has its faults in vector instructions.
		if machine == "amd64" && in.Text[0] == 'v' && registers(in.Text) != registers(theirs) {
			t.Errorf("objdump has %s at %s, and we have %s", theirs, digits, in.Text)
		}
	}
	if all != len(ours) {
		t.Errorf("%d instructions, and objdump has %d", len(ours), all)
	}
	t.Logf("%s: %d instructions, %d of them unknown", path, all, unknown)
	return all, unknown
}

var register = regexp.MustCompile(`%[a-z]+[0-9]*[bwd]?`)

func registers(text string) string { return strings.Join(register.FindAllString(text, -1), "") }

func TestTheCLibraryAgreesWithObjdump(t *testing.T) {
	for machine, prefix := range map[string]string{"amd64": "", "arm64": "aarch64-linux-gnu-"} {
		t.Run(machine, func(t *testing.T) {
			library := strings.TrimSpace(run(t, prefix+"gcc", "-print-file-name=libc.so.6"))
			if all, unknown := agree(t, machine, prefix+"objdump", library); all < 100_000 || unknown*100 > all {
				t.Errorf("%d of %d instructions are unknown", unknown, all)
			}
		})
	}
}

func TestRareInstructionsDerailNothing(t *testing.T) {
	const rare = `endbr64; vzeroupper; vzeroall; adcx (%rax),%rbx; adox %rax,%rbx; vfmaddps 8(%rax),%xmm1,%xmm2,%xmm3
		vpcmov %xmm0,%xmm1,%xmm2,%xmm3; vprotb $3,%xmm1,%xmm2; bextr $1234,%eax,%ebx; extrq $1,$2,%xmm0; pfadd %mm0,%mm1
		vaddph 64(%rax),%zmm1,%zmm2; vpternlogd $7,128(%rax,%rbx),%zmm1,%zmm2{%k1}; kmovq %k1,%rax; tileloadd (%rax,%rbx),%tmm0
		vpshufd $1,%ymm0,%ymm1; sha1rnds4 $1,%xmm0,%xmm1; rorx $3,%rax,%rbx; movabs 0x1122334455,%al; movabs $1<<40,%rax
		testw $300,(%rax); notl (%rax); testb $1,4(%rsp); enter $8,$0; fstsw %ax; rdpkru; xbegin .; mov %cr3,%rax; ret $8
		notrack jmp *%rax; mov 4(,%rax,8),%rbx; lock cmpxchg16b (%rdi); ud2; ret
`
	source := filepath.Join(t.TempDir(), "rare.s")
	if err := os.WriteFile(source, []byte(rare), 0o644); err != nil {
		t.Fatal(err)
	}
	run(t, "gcc", "-nostdlib", "-shared", source, "-o", source+".so")
	if _, unknown := agree(t, "amd64", "objdump", source+".so"); unknown == 0 {
		t.Error("none is unknown, so the test shows nothing")
	}
}

func TestTexts(t *testing.T) {
	for _, c := range []struct{ machine, code, want string }{
		{"amd64", "\x48\xf7\xf1", "div %rcx"},
		{"amd64", "\xe8\x0b\x00\x00\x00\xc3", "call 0x1010; ret"},
		{"amd64", "\x66\x48\x0f\x38\xf6\x18\x90", ".byte 0x66,0x48,0x0f,0x38,0xf6,0x18; nop"},
		{"amd64", "\x06\xe8\x00", ".byte 0x06; .byte 0xe8; .byte 0x00"},
		{"arm64", "\x3f\x23\x03\xd5\x04\x00\x00\x94", "paciasp; bl 0x1014"},
		{"arm64", "\x20\x00\xe0\xb8\xc0\x03\x5f\xd6\x01", ".byte 0x20,0x00,0xe0,0xb8; ret; .byte 0x01"},
	} {
		var texts []string
		for _, in := range For(c.machine).All([]byte(c.code), 0x1000) {
			texts = append(texts, in.Text)
		}
		if got := strings.Join(texts, "; "); got != c.want {
			t.Errorf("% x is %q, want %q", c.code, got, c.want)
		}
	}
}

func FuzzAll(f *testing.F) {
	f.Add([]byte("\x62\xf3\x75\x49\x25\x54\x18\x02\x07\xc4\xe3\xfb\xf0\xd8\x03"))
	f.Add(bytes.Repeat([]byte{0x66}, 40))
	f.Fuzz(func(t *testing.T, code []byte) {
		for _, machine := range []string{"amd64", "arm64"} {
			size := 0
			for _, in := range For(machine).All(code, 0x1000) {
				size += in.Size
			}
			if size != len(code) {
				t.Errorf("on %s, %d of %d bytes are read", machine, size, len(code))
			}
		}
	})
}
