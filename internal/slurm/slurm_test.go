package slurm

import (
	"os/exec"
	"strings"
	"testing"
)

// The test on a real Slurm is internal/cli/testdata/slurm.txtar.

func TestArrayLimit(t *testing.T) {
	for config, want := range map[string]int{
		"":                                    1001,
		"MaxArraySize            = 4000001\n": 1001,
		"MaxArraySize            = 0\n":       0,
		"MaxArraySize            = 500\nSchedulerParameters     = bf_continue,max_array_tasks=40\n": 40,
	} {
		if got := arrayLimit(config); got != want {
			t.Errorf("%q: got %d, want %d", config, got, want)
		}
	}
}

func TestATaskGetsItsOwnPiecesAndTheCommandUnread(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("it needs a shell")
	}
	const awkward = `it's $(echo no) "*"`
	cmd := exec.Command("sh", "-c", string(script([][]int{{1, 2}, {5, 9}})), "script", "printf", "%s|", awkward)
	cmd.Env = append(cmd.Environ(), "SLURM_ARRAY_TASK_ID=1")
	if got, err := cmd.Output(); err != nil || string(got) != awkward+"|5|9|" {
		t.Errorf("got %q, %v", got, err)
	}
}

func TestWithoutSlurmTheErrorSaysSo(t *testing.T) {
	t.Setenv("PATH", t.TempDir())
	if err := (Job{Dir: t.TempDir()}).Run(t.Context()); err == nil || !strings.Contains(err.Error(), "squeue was not found") {
		t.Errorf("got %v", err)
	}
}
