package slurm

// This file keeps track of the cluster that an array is on. Each of Slurm's commands must be told it.

import (
	"cmp"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/piaget/piaget/internal/safefile"
)

// clusters is a value of --clusters: a name, a list of names or "all". It is empty for the local cluster.
type clusters string

var clustersFlag = regexp.MustCompile(`^(?:--clusters?(?:=|$)|-M)(.*)`)

// requestedClusters returns the clusters among which sbatch will choose, given its flags and the environment.
func requestedClusters(flags []string) clusters {
	names := cmp.Or(os.Getenv("SLURM_CLUSTERS"), os.Getenv("SBATCH_CLUSTERS"))
	for i, flag := range flags {
		match := clustersFlag.FindStringSubmatch(flag)
		if match == nil {
			continue
		}
		names = match[1]
		if names == "" && i+1 < len(flags) {
			names = flags[i+1]
		}
	}
	return clusters(strings.TrimSpace(names))
}

// each lists the clusters singly, for the commands that take only one.
func (c clusters) each() (single []clusters) {
	for name := range strings.SplitSeq(string(c), ",") {
		single = append(single, clusters(name))
	}
	return single
}

// with puts the flag that selects the clusters before a command's other arguments.
func (c clusters) with(args ...string) []string {
	if c == "" {
		return args
	}
	return append([]string{"--clusters=" + string(c)}, args...)
}

func (j *Job) clustersFile() string { return filepath.Join(j.Dir, "slurm-clusters.txt") }

// setClusters notes in the folder where its array is, so that a later run finds it whatever its own flags.
func (j *Job) setClusters(c clusters) error {
	j.clusters = c
	return safefile.Write(j.clustersFile(), []byte(c+"\n"))
}

// earlierClusters returns where the folder's latest array went or, if there was none, where the next will go.
func (j *Job) earlierClusters() (clusters, error) {
	text, err := os.ReadFile(j.clustersFile())
	if errors.Is(err, fs.ErrNotExist) {
		return requestedClusters(j.Flags), nil
	}
	return clusters(strings.TrimSpace(string(text))), err
}
