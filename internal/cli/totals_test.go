//go:build unix

package cli

import (
	"fmt"
	"path/filepath"
	"testing"
)

func TestAnAmountThatEachCaseStatesOnceIsLearned(t *testing.T) {
	t.Parallel()
	c := start(t, "learn", "-", "-o", filepath.Join(t.TempDir(), "model.json"))
	fmt.Fprintln(c.in, "case,activity,amount")
	for i := range 100 {
		fmt.Fprintf(c.in, "%d,fine,%d.5\n%[1]d,send,\n", i, i*37%61)
	}
	c.in.Close()
	if err := c.Wait(); err != nil {
		t.Error(err)
	}
}
