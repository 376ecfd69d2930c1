package command

import (
	"flag"
	"io"
	"strings"

	"proflens/model/field"
)

const endOfFlags = "--"

// An UnknownFlag is the name of a flag that the command line may not have.
type UnknownFlag string

func (u UnknownFlag) Error() string { return "there is no flag --" + string(u) }

func looksLikeFlag(arg string) bool { return len(arg) > 1 && arg[0] == '-' }

// ParseFlags sets the flags that the arguments give, and returns the operands. Flags take one dash or two,
// and may stand before, between and after the operands, up to a "--" that is not itself a flag's value.
func ParseFlags(flags []field.Flag, args []string) (operands []string, err error) {
	set, takesValue := flag.NewFlagSet("", flag.ContinueOnError), map[string]bool{"h": false, "help": false}
	set.SetOutput(io.Discard)
	for _, f := range flags {
		if takesValue[f.Name] = f.Value != ""; takesValue[f.Name] {
			set.Func(f.Name, "", f.Set)
		} else {
			set.BoolFunc(f.Name, "", f.Set)
		}
	}
	// Package flag stops at the first operand, so it is given the flags alone.
	var flagArgs []string
	for i := 0; i < len(args); i++ {
		if args[i] == endOfFlags {
			operands = append(operands, args[i+1:]...)
			break
		}
		if !looksLikeFlag(args[i]) {
			operands = append(operands, args[i])
			continue
		}
		name, _, hasValue := strings.Cut(strings.TrimLeft(args[i], "-"), "=")
		needsValue, known := takesValue[name]
		if !known {
			return nil, UnknownFlag(name)
		}
		flagArgs = append(flagArgs, args[i])
		if needsValue && !hasValue && i+1 < len(args) {
			i++
			flagArgs = append(flagArgs, args[i])
		}
	}
	return operands, set.Parse(flagArgs)
}
