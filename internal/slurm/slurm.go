// Package slurm runs numbered pieces of work as a Slurm job array, through Slurm's own commands.
package slurm

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/piaget/piaget/internal/safefile"
)

// A Job is work in a folder that every node shares.
type Job struct {
	// Dir is the folder's absolute path. Tasks run there, and leave their logs there.
	Dir string
	// Command is run by each task, with the numbers of the task's pieces as further arguments.
	Command []string
	// Missing returns the numbers of the pieces that are not yet done.
	Missing func() []int
	// Flags are further arguments to sbatch, such as --time=10.
	Flags []string
	// Say, if not nil, is told what is being waited for.
	Say func(format string, args ...any)

	clusters clusters // where the folder's array is
}

// Run submits the missing pieces and waits. Its error lists the tasks that left some undone.
// It first waits for any array that an earlier, killed run left on the folder. If ctx is done it
// cancels the array.
func (j Job) Run(ctx context.Context) (err error) {
	if strings.Contains(j.Dir, `\`) { // it turns off the pattern that names each task's log
		return fmt.Errorf("%s has a backslash in its path, which Slurm would misread; choose another folder", j.Dir)
	}
	if j.Say == nil {
		j.Say = func(string, ...any) {}
	}
	if j.clusters, err = j.earlierClusters(); err != nil {
		return err
	}
	defer func() {
		if ctx.Err() != nil {
			err = cmp.Or(j.cancel(context.WithoutCancel(ctx)), ctx.Err())
		}
	}()
	if earlier, err := j.queue(ctx); err != nil {
		return err
	} else if !earlier.ended() {
		j.Say("waiting for the Slurm tasks of an earlier run")
		if _, err := j.wait(ctx); err != nil {
			return err
		}
	}
	missing := j.Missing()
	if len(missing) == 0 {
		return nil
	}
	config, err := configuration(ctx, requestedClusters(j.Flags))
	if err != nil {
		return err
	}
	limit := arrayLimit(config)
	if limit == 0 {
		return errors.New("this Slurm allows no job arrays (its MaxArraySize is 0)")
	}
	tasks := slices.Collect(slices.Chunk(missing, (len(missing)+limit-1)/limit))
	id, err := j.submit(ctx, tasks)
	if err != nil {
		return err
	}
	where := ""
	if j.clusters != "" {
		where = " on cluster " + string(j.clusters)
	}
	j.Say("submitted Slurm job %s%s (tasks: %d)", id, where, len(tasks))
	ended, err := j.wait(ctx)
	if err != nil {
		return err
	}
	return j.failures(id, tasks, ended)
}

func (j *Job) cancel(ctx context.Context) (err error) {
	for _, cluster := range j.clusters.each() {
		_, failure := call(ctx, "scancel", cluster.with(j.mine()...)...)
		err = cmp.Or(err, failure)
	}
	return err
}

// mine selects the folder's arrays by their name, which outlives the process that submitted them.
func (j *Job) mine() []string {
	return []string{"--user=" + strconv.Itoa(os.Getuid()), "--name=" + j.name()}
}

func (j *Job) name() string {
	sum := sha256.Sum256([]byte(j.Dir))
	return fmt.Sprintf("piaget-%x", sum[:6])
}

// configuration returns the settings of each cluster. scontrol cannot ask "all", so the local one stands for those.
func configuration(ctx context.Context, c clusters) (config string, err error) {
	if c == "all" {
		c = ""
	}
	for _, cluster := range c.each() {
		settings, err := call(ctx, "scontrol", cluster.with("show", "config")...)
		if err != nil {
			return "", err
		}
		config += settings + "\n"
	}
	return config, nil
}

var limitSetting = regexp.MustCompile(`(?:MaxArraySize|max_array_tasks)\s*=\s*(\d+)`)

// arrayLimit returns the most tasks to put in an array, given the clusters' configuration.
func arrayLimit(config string) int {
	limit := 1001 // Slurm's default; more would crowd a shared queue
	for _, match := range limitSetting.FindAllStringSubmatch(config, -1) {
		if n, err := strconv.Atoi(match[1]); err == nil {
			limit = min(limit, n)
		}
	}
	return limit
}

// script holds only numbers. The command reaches it as arguments, so no shell reads a user's text.
func script(tasks [][]int) []byte {
	text := []byte("#!/bin/sh\ncase $SLURM_ARRAY_TASK_ID in\n")
	for task, pieces := range tasks {
		text = fmt.Appendf(text, "%d) exec \"$@\" %s ;;\n", task, numbers(pieces))
	}
	return append(text, "esac\n"...)
}

func numbers(pieces []int) string { return strings.Trim(fmt.Sprint(pieces), "[]") }

func (j *Job) submit(ctx context.Context, tasks [][]int) (id string, err error) {
	path := filepath.Join(j.Dir, "slurm.sh")
	if err := safefile.Write(path, script(tasks)); err != nil {
		return "", err
	}
	logs := filepath.Join(strings.ReplaceAll(j.Dir, "%", "%%"), "slurm-%A_%a.log")
	// Ours come last, since the last of a repeated flag counts.
	ours := []string{"--parsable", "--job-name=" + j.name(), fmt.Sprint("--array=0-", len(tasks)-1), "--chdir=" + j.Dir, "--output=" + logs, path}
	// The first two would keep the job's number from us, and the last two would wait in our place.
	flags := slices.DeleteFunc(slices.Clone(j.Flags), func(flag string) bool { return slices.Contains([]string{"--quiet", "-Q", "--wait", "-W"}, flag) })
	earlier := j.clusters
	if err := j.setClusters(requestedClusters(flags)); err != nil { // beforehand, in case we are killed meanwhile
		return "", err
	}
	answer, err := call(ctx, "sbatch", slices.Concat(flags, ours, j.Command)...)
	if err != nil && ctx.Err() == nil {
		return "", errors.Join(err, j.setClusters(earlier))
	} else if err != nil {
		return "", err
	}
	id, chosen, _ := strings.Cut(lastLine(answer), ";")
	if _, err := strconv.Atoi(id); err != nil {
		return "", fmt.Errorf("sbatch answered %q, which is no job's number", answer)
	}
	return id, j.setClusters(cmp.Or(clusters(chosen), j.clusters))
}

// states holds the state of each task, by a name such as 1234_0.
type states map[string]string

// ended reports whether no task will run any more. Any other state, such as SUSPENDED, is waited for.
func (s states) ended() bool {
	final := []string{"BOOT_FAIL", "CANCELLED", "COMPLETED", "DEADLINE", "FAILED", "NODE_FAIL", "OUT_OF_MEMORY", "PREEMPTED", "REVOKED", "TIMEOUT"}
	for _, state := range s {
		if !slices.Contains(final, state) {
			return false
		}
	}
	return true
}

// taskLine passes over the "CLUSTER: name" that some versions of squeue print in spite of --noheader.
var taskLine = regexp.MustCompile(`(?m)^(\d+_\S+) (\S+)`)

// queue returns the folder's tasks that Slurm still knows of.
func (j *Job) queue(ctx context.Context) (states, error) {
	args := append(j.mine(), "--all", "--array", "--noheader", "--states=all", "--format=%F_%K %T")
	answer, err := call(ctx, "squeue", j.clusters.with(args...)...)
	tasks := states{}
	for _, match := range taskLine.FindAllStringSubmatch(answer, -1) {
		tasks[match[1]] = match[2]
	}
	return tasks, err
}

// wait asks less and less often, to spare a busy controller, and bears with its short outages.
func (j *Job) wait(ctx context.Context) (states, error) {
	const patience = 5
	for pause, failed := 200*time.Millisecond, 0; ; pause = min(pause*9/8, time.Minute) {
		select {
		case <-ctx.Done():
			return nil, ctx.Err()
		case <-time.After(pause):
		}
		tasks, err := j.queue(ctx)
		switch {
		case err == nil && tasks.ended():
			return tasks, nil
		case err == nil:
			failed = 0
		case failed+1 == patience:
			return nil, fmt.Errorf("%w; the tasks may still be running", err)
		default:
			failed++
		}
	}
}

// failures goes by what is done rather than by exit codes, which Slurm soon forgets unless it keeps accounts.
func (j *Job) failures(id string, tasks [][]int, ended states) error {
	const mostListed = 10
	missing := j.Missing()
	var failed []string
	for task, pieces := range tasks {
		pieces = slices.DeleteFunc(slices.Clone(pieces), func(piece int) bool { return !slices.Contains(missing, piece) })
		if len(pieces) == 0 {
			continue
		}
		name := fmt.Sprint(id, "_", task)
		words := "it left no log; if it ran, check that its node shares the folder"
		if log, err := os.ReadFile(filepath.Join(j.Dir, "slurm-"+name+".log")); err == nil {
			words = cmp.Or(lastLine(string(log)), "its log is empty")
		}
		failed = append(failed, fmt.Sprintf("  task %s %s, without finishing %s: %s", name, cmp.Or(ended[name], "ended"), numbers(pieces), words))
	}
	if failed == nil {
		return nil
	}
	return fmt.Errorf("%d of %d Slurm tasks failed; their logs are in %s\n%s",
		len(failed), len(tasks), j.Dir, strings.Join(failed[:min(len(failed), mostListed)], "\n"))
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// call runs one of Slurm's commands, and returns what it printed.
func call(ctx context.Context, name string, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, name, args...)
	// A user's own defaults could hide tasks, or send a command to another cluster than the array's.
	unwanted := []string{"SQUEUE_", "SCANCEL_", "SBATCH_WAIT="}
	if name != "sbatch" {
		unwanted = append(unwanted, "SLURM_CLUSTERS=")
	}
	cmd.Env = slices.DeleteFunc(os.Environ(), func(variable string) bool {
		return slices.ContainsFunc(unwanted, func(prefix string) bool { return strings.HasPrefix(variable, prefix) })
	})
	var complaint bytes.Buffer
	cmd.Stderr = &complaint
	answer, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", fmt.Errorf("%s was not found; run this on a machine from which Slurm jobs are submitted", name)
	case err != nil:
		return "", fmt.Errorf("%s failed: %s", name, cmp.Or(strings.Join(strings.Fields(complaint.String()), " "), err.Error()))
	}
	return strings.TrimSpace(string(answer)), nil
}
