package slurm

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// mock plays Slurm's four commands for the clusters local, east and west. An array is suspended when it is
// first asked after, and does its work when it is asked after again.
const mock = `#!/bin/sh
cd "$MOCK" || exit
command=${0##*/} cluster=$SLURM_CLUSTERS
[ $command = sbatch ] && cluster=${cluster:-$SBATCH_CLUSTERS}
for arg; do
	case $last in -M | --clusters) cluster=$arg ;; esac
	case $arg in
	--clusters=*) cluster=${arg#*=} ;;
	-M?*) cluster=${arg#-M} ;;
	--array=*) array=${arg#*=} ;;
	--quiet) quiet=yes ;;
	--states=all) all=yes ;;
	esac
	last=$arg
done
case $command:$cluster in
*:absent) echo "No cluster 'absent' known by database." >&2; exit 1 ;;
scontrol:*,* | scontrol:all | scancel:*,*) echo "only one cluster" >&2; exit 1 ;;
scontrol:west) echo "MaxArraySize = 2" ;;
sbatch:*)
	cluster=${cluster##*,}
	[ "$cluster" = all ] && cluster=east
	echo "${cluster:-local} $array" >>submitted
	echo PENDING >"${cluster:-local}"
	[ -n "$quiet" ] || echo "7${cluster:+;$cluster}" ;;
scancel:*) [ ! -f "${cluster:-local}" ] || echo CANCELLED >"${cluster:-local}" ;;
squeue:*)
	[ -z "$cluster" ] || echo "CLUSTER: $cluster"
	file=${cluster:-local}
	[ -f "$file" ] || exit 0
	read -r state <"$file"
	case $state in PENDING) state=SUSPENDED ;; SUSPENDED) state=COMPLETED; : >done ;; esac
	echo $state >"$file"
	[ -z "$all" ] || echo "7_0 $state" ;;
esac
`

// mockJob returns a job of three pieces on the mock, and a reader of the mock's files.
func mockJob(t *testing.T, flags ...string) (Job, func(name string) string) {
	if _, err := exec.LookPath("/bin/sh"); err != nil {
		t.Skip("it needs a shell")
	}
	dir := t.TempDir()
	for _, name := range []string{"sbatch", "squeue", "scancel", "scontrol"} {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(mock), 0o700); err != nil {
			t.Fatal(err)
		}
	}
	for name, value := range map[string]string{"PATH": dir, "MOCK": dir, "SLURM_CLUSTERS": "", "SBATCH_CLUSTERS": ""} {
		t.Setenv(name, value)
	}
	missing := func() []int {
		if _, err := os.Stat(filepath.Join(dir, "done")); err == nil {
			return nil
		}
		return []int{1, 2, 3}
	}
	read := func(name string) string {
		text, _ := os.ReadFile(filepath.Join(dir, name))
		return strings.TrimSpace(string(text))
	}
	return Job{Dir: t.TempDir(), Command: []string{"work"}, Missing: missing, Flags: flags}, read
}

func TestAnArrayIsSizedForItsClusterAndAwaitedThere(t *testing.T) {
	for _, c := range []struct{ flags, variable, want string }{
		{"--quiet", "", "local 0-2"},
		{"--clusters=west", "", "west 0-1"},
		{"-M east", "SLURM_CLUSTERS", "east 0-2"},
		{"-Mwest,east", "", "east 0-1"},
		{"--clusters all", "", "east 0-2"},
		{"--cluster-constraint=fast", "SBATCH_CLUSTERS", "west 0-1"},
	} {
		t.Run(c.flags, func(t *testing.T) {
			job, read := mockJob(t, strings.Fields(c.flags)...)
			if c.variable != "" {
				t.Setenv(c.variable, "west")
			}
			if err := job.Run(t.Context()); err != nil || read("submitted") != c.want {
				t.Errorf("got %v, and submitted %q, want %q", err, read("submitted"), c.want)
			}
		})
	}
}

func TestARerunWaitsForAnArrayOnAnotherCluster(t *testing.T) {
	job, read := mockJob(t, "--clusters=west")
	if _, err := job.submit(t.Context(), [][]int{{1, 2, 3}}); err != nil { // as by a run that was then killed
		t.Fatal(err)
	}
	job.Flags = []string{"--clusters=east"}
	if err := job.Run(t.Context()); err != nil || read("submitted") != "west 0-0" {
		t.Errorf("got %v, and submitted %q", err, read("submitted"))
	}
}

func TestAnInterruptCancelsOnTheChosenCluster(t *testing.T) {
	job, read := mockJob(t, "--clusters=east,west")
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	var said string
	job.Say = func(format string, args ...any) {
		said = fmt.Sprintf(format, args...)
		cancel()
	}
	if err := job.Run(ctx); !errors.Is(err, context.Canceled) || read("west") != "CANCELLED" || !strings.Contains(said, "job 7 on cluster west") {
		t.Errorf("got %v, said %q, and left the array %s", err, said, read("west"))
	}
}

func TestAMistakenClusterIsNotRemembered(t *testing.T) {
	job, _ := mockJob(t, "--clusters=absent")
	if err := job.Run(t.Context()); err == nil || !strings.Contains(err.Error(), "No cluster 'absent'") {
		t.Errorf("got %v", err)
	}
	job.Flags = []string{"--clusters=east"}
	if err := job.Run(t.Context()); err != nil {
		t.Error(err)
	}
}
