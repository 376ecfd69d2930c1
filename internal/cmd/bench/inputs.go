package main

import (
	"bufio"
	"errors"
	"os"
	"path/filepath"

	"proflens/fixtures"
)

const writeCommand = "--write-input"

// input has a child process write one of the generated inputs, and returns its path.
func (b *bench) input(name string) string {
	path := filepath.Join(b.dir, name)
	b.run(must(os.Executable()), writeCommand, name, path)
	return path
}

func writeInput(name, path string) error {
	file, err := os.Create(path)
	if err != nil {
		return err
	}
	w := bufio.NewWriter(file)
	shape := fixtures.Shape{Samples: 200_000, Functions: 60_000, Seed: 1}
	// A recording in text meets the same stacks again and again.
	recurring := fixtures.Shape{Samples: 5_000, Functions: 10_000, Seed: 1}
	switch name {
	case "perf-script":
		_, err = fixtures.WritePerfScript(w, fixtures.Generate(recurring), 500<<20)
	case "folded":
		_, err = fixtures.WriteFolded(w, fixtures.Generate(recurring), 200<<20)
	case "after":
		shape.Run, shape.Regress = 1, true
		err = fixtures.Generate(shape).Write(w)
	case "huge":
		shape.Samples *= 10
		err = fixtures.Generate(shape).Write(w)
	default:
		err = fixtures.Generate(shape).Write(w)
	}
	return errors.Join(err, w.Flush(), file.Close())
}
