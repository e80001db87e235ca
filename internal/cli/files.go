package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/piaget/piaget"
)

// standardInput is the path that stands for it.
const standardInput = "-"

// openLog opens a log, and returns what messages should call it.
func openLog(path string) (file *os.File, name string, err error) {
	if path == standardInput {
		return os.Stdin, "standard input", nil
	}
	file, err = os.Open(path)
	return file, path, err
}

// checkLogs makes sure, before any long work, that all the logs are there.
func checkLogs(paths []string) error {
	for i, path := range paths {
		if info, err := stat(path); err != nil {
			return err
		} else if info.IsDir() {
			return fmt.Errorf("%s is a folder; name the logs in it, as in %s", path, filepath.Join(path, "*.csv"))
		} else if path == standardInput && slices.Contains(paths[:i], path) {
			return errors.New("standard input can be read only once; give - once")
		}
	}
	return nil
}

// isLive reports whether reading a file may have to wait for its writer.
func isLive(file *os.File) bool {
	info, err := file.Stat()
	return err == nil && !info.Mode().IsRegular()
}

func stat(path string) (fs.FileInfo, error) {
	if path == standardInput {
		return os.Stdin.Stat()
	}
	return os.Stat(path)
}

// checkTarget makes sure, before any long work, that a flag's file can be written and is none of
// those to keep. An empty path is a flag that was not given.
func checkTarget(flag, path string, keep ...string) error {
	if path == "" {
		return nil
	}
	if info, err := os.Stat(path); path == standardInput || err == nil && !info.Mode().IsRegular() {
		return fmt.Errorf("%s %s is not a plain file; give a file's name", flag, path)
	}
	for _, other := range keep {
		if other != "" && sameFile(path, other) {
			return fmt.Errorf("%s %s would replace %s, which this command also uses; choose another name", flag, path, other)
		}
	}
	probe, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path))
	if err != nil {
		return fmt.Errorf("%s %s cannot be written (%w); choose a folder that exists and that you may write to", flag, path, errors.Unwrap(err))
	}
	return errors.Join(probe.Close(), os.Remove(probe.Name()))
}

// checkModelTarget is checkTarget for -o MODEL, which also writes the model's steps file, and replaces only a model.
func checkModelTarget(path string, keep ...string) error {
	if path == "" {
		return nil
	}
	if err := checkTarget("-o", path, keep...); err != nil {
		return err
	}
	if err := checkTarget("the steps file", piaget.StepsPath(path), keep...); err != nil {
		return err
	}
	if err := piaget.CheckSave(path); err != nil {
		return fmt.Errorf("-o %s: %w", path, err)
	}
	return nil
}

// modelFiles returns the files of some models. An empty path is a flag that was not given.
func modelFiles(paths ...string) (files []string) {
	for _, path := range paths {
		if path != "" {
			files = append(files, path, piaget.StepsPath(path))
		}
	}
	return files
}

// checkBase refuses to go on from a model whose steps are not at hand, since the rules are fitted anew
// to the steps, and what the new ones do not show would be lost. A transfer is only told of it.
func (l *learning) checkBase() error {
	if l.base == nil || l.base.HasSteps() {
		return nil
	}
	if !l.transfer {
		return fmt.Errorf("%s: %w; going on without them would lose what the new steps do not show, so put its steps file beside it, or start from the rules alone with --transfer", l.from, l.base.CheckSteps())
	}
	l.say("note: %s: %v, so only a plan, or rules over the same columns and no measurement, can be transferred", l.from, l.base.CheckSteps())
	return nil
}

// sameFile reports whether two paths lead to one file, or will once it is made.
func sameFile(a, b string) bool {
	infoA, errA := stat(a)
	infoB, errB := stat(b)
	if errA != nil && errB != nil && filepath.Base(a) == filepath.Base(b) {
		infoA, errA = os.Stat(filepath.Dir(a))
		infoB, errB = os.Stat(filepath.Dir(b))
	}
	return cmp.Or(errA, errB) == nil && os.SameFile(infoA, infoB)
}
