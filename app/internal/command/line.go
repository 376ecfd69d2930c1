package command

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"

	"proflens/model"
	"proflens/model/field"
)

// A Line is one command line. It can hold only the options that its command takes.
type Line struct {
	Command Command
	Request model.Request
	Inputs  Inputs
	Format  Format
	Gate    Gate
	// Export is written to the file Output, which is "-" for standard output.
	Export model.ExportOptions
	Output string
}

// fields returns those of the line that its command takes.
func (l *Line) fields() []model.Field {
	fields := slices.DeleteFunc(l.Request.Fields(), func(f model.Field) bool {
		return f.WindowOnly || !slices.ContainsFunc(l.Command.panels, f.AppliesTo)
	})
	for _, group := range l.Command.options {
		fields = append(fields, group(l)...)
	}
	return fields
}

// flags returns all that a command takes.
func (l *Line) flags() (flags []field.Flag) {
	for _, f := range l.fields() {
		flags = append(flags, f.Flags...)
	}
	return flags
}

// Parse reads the arguments that follow a command's name. It returns flag.ErrHelp if they ask for help.
func Parse(c Command, args []string) (Line, error) {
	l := Line{Command: c}
	operands, err := ParseFlags(l.flags(), args)
	if unknown, ok := errors.AsType[UnknownFlag](err); ok {
		err = c.explain(unknown)
	}
	if errors.Is(err, flag.ErrHelp) {
		return l, err
	} else if err != nil {
		return l, fmt.Errorf("%w; see proflens-cli help %s", err, c.Name)
	}
	if len(c.panels) > 0 {
		l.Request.Panel = c.panels[0]
	}
	if c.takesFunction {
		if len(operands) < 2 {
			return l, errors.New("give a function's name, and then a file")
		}
		l.Request.Selected, operands = operands[0], operands[1:]
	}
	l.Inputs.Files = operands
	return l, nil
}

// explain says which commands take a flag that this one does not.
func (c Command) explain(unknown UnknownFlag) error {
	var others []string
	for _, other := range Commands {
		if slices.ContainsFunc((&Line{Command: other}).flags(), func(f field.Flag) bool { return f.Name == string(unknown) }) {
			others = append(others, other.Name)
		}
	}
	if len(others) == 0 {
		return unknown
	}
	return fmt.Errorf("%s does not take --%s, which is a flag of %s", c.Name, string(unknown), strings.Join(others, ", "))
}

// Args returns the arguments that Parse reads as this line, starting with the command's name. They are not quoted.
func (l Line) Args() []string {
	args := []string{l.Command.Name}
	for _, f := range l.fields() {
		args = append(args, f.Args()...)
	}
	operands := l.Inputs.Files
	if l.Command.takesFunction {
		operands = slices.Concat([]string{l.Request.Selected}, operands)
	}
	if slices.ContainsFunc(operands, looksLikeFlag) { // as the names of Objective-C's methods do
		args = append(args, endOfFlags)
	}
	return append(args, operands...)
}
