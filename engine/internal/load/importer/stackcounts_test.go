package importer

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
)

// backticks puts in the character that a raw string cannot hold.
func backticks(text string) string { return strings.ReplaceAll(text, "'", "`") }

var dtraceText = backticks(`CPU     ID                    FUNCTION:NAME
  0  64091                        :tick-60s


              libc.so.1'memcpy+0x1f
              My App'Parser::operator+(int)+0x2c
              My App'0x401020
              0x7f10
                3

              genunix'read+0x2a
              unix'sys_syscall+0x17a

              libc.so.1'__read+0xa
              java/io/File.read()
              app'main
               12
`)

func TestDTrace(t *testing.T) {
	p := load(t, dtraceText)
	p.wantWarnings()
	p.want("samples", stack, sums{"[unknown];[My App];Parser::operator+(int);memcpy": 3, "main;java/io/File.read();__read;sys_syscall;read": 12})

	p = load(t, dtraceText[:len(dtraceText)-3])
	p.wantWarnings("the text is cut off")
	p.want("samples", leaf, sums{"memcpy": 3})

	p = load(t, strings.Replace(dtraceText, "     3\n", "     3?\n", 1))
	p.wantWarnings("entries were left out: 1 with a damaged count")
	p.want("samples", leaf, sums{"read": 12})

	load(t, "a`main;a`f 3\na`main 2\n 5\n").want("samples", leaf, sums{"a`f": 3, "a`main": 2, "": 5})

	wantError(t, strings.NewReader("\n              a`f+0x1\n\n           value  ------------- Distribution ------------- count\n               1 |@@@ 4\n"), "histogram")
}

func TestDTraceKeys(t *testing.T) {
	p := load(t, backticks(`
  bash                                                   412
              bash'main+0x1
                5
  sshd                                                   413
                7

      414
              app'main+0x1

              genunix'read+0x1
              unix'sys_syscall+0x2
                1

              app'main+0x1
  app                                                               2

                9

  cron                                                             40
`))
	p.want("samples", tag("key"), sums{"bash, 412": 5, "sshd, 413": 7, "414": 1, "app": 2, "": 9})
	p.want("samples", stack, sums{"main": 7, "main;sys_syscall;read": 1, "": 16})
	p.wantWarnings("entries were left out: 1 without a stack")
}

const bpftraceText = `Attaching 2 probes...
^C

@[, , swapper/0]: 2
@[
    vfs_read+142
    entry_SYSCALL_64_after_hwframe+61
,
    read+18
    0x55d0c0de
, my app]: 30
@[,
    [inlined] hash@src/hash.h:4
    Table::operator[](int)+9@src/table.cc:20
    main+40
, my app]: 7
`

func TestBpftrace(t *testing.T) {
	p := load(t, bpftraceText)
	p.wantWarnings()
	p.want("samples", stack, sums{"": 2, "[unknown];read;entry_SYSCALL_64_after_hwframe;vfs_read": 30, "main;Table::operator[](int)+hash": 7})
	p.want("samples", tag("key"), sums{"swapper/0": 2, "my app": 37})
	p.want("samples", leafSource, sums{"src/hash.h:4": 7, "": 32})

	p = load(t, strings.TrimSuffix(bpftraceText, ", my app]: 7\n"))
	p.wantWarnings("the text is cut off")
	p.want("samples", leaf, sums{"": 2, "vfs_read": 30})

	load(t, "@[\n\t7f01c2d0 read+18 (/lib/libc.so.6)\n\t55d0c0de 0x55d0c0de (/bin/app)\n, \n\tffffffffb4019501 do_mmap+1\n]: 3\n@[\n7f01c2d0\n]: 1\n").
		want("samples", stack, sums{"[app];read;do_mmap": 3, "[unknown]": 1})
}

func TestBpftraceMapsAreNotAddedUp(t *testing.T) {
	histogram := "@wait[\n    f+1\n]:\n[1, 2)    3 |@@@@  |\n"
	p := load(t, "@bytes[\n    f+1\n]: 4096\n@calls[\n    f+1\n]: 2\n@start[412]: 99999\n"+histogram)
	p.wantTypes("bytes/count calls/count")
	p.want("", stack, sums{"f": 4096})
	p.want("calls", stack, sums{"f": 2})
	p.wantWarnings("entries that are no stack with a count were left out: 1 @start, 1 @wait")
	wantError(t, strings.NewReader(histogram), "not hist()")
}

func TestRandomStackCountsInEitherOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(23, 2))
	for range 40 {
		want, dtrace, bpftrace, userFirst := sums{}, "", "", random.IntN(2) == 0
		for range 1 + random.IntN(5) {
			var path []string
			var inD, inBPF [2]string
			for part, root := range []string{"app`main", "unix`entry_SYSCALL_64"} {
				for depth := range 1 - part + random.IntN(3) {
					module, name, _ := strings.Cut(root, "`")
					if depth > 0 {
						name = fmt.Sprint("f", random.IntN(3))
					}
					path = append(path, name)
					inD[part] = fmt.Sprintf("              %s`%s+0x1\n", module, name) + inD[part]
					inBPF[part] = fmt.Sprintf("    %s+1\n", name) + inBPF[part]
				}
			}
			first, count := 1, 1+random.Int64N(1000)
			if userFirst {
				first = 0
			}
			want[strings.Join(path, ";")] += count
			dtrace += fmt.Sprintf("\n%s\n%s %16d\n", inD[first], inD[1-first], count)
			bpftrace += fmt.Sprintf("@[\n%s, \n%s]: %d\n", inBPF[first], inBPF[1-first], count)
		}
		load(t, dtrace).want("samples", stack, want)
		load(t, bpftrace).want("samples", stack, want)
	}
}

func FuzzDTrace(f *testing.F) {
	fuzz(f, dtraceText, "\n  bash    412\n              a`f+0x1\n  key   5\n")
}

func FuzzBpftrace(f *testing.F) {
	fuzz(f, bpftraceText, "@a[1]: 2\n@a[x, \n\t7f01c2d0 g (inlined)\n\t7f01c2d0 read+18 (/lib/c.so)\n]: 3\n")
}
