//go:build unix

package safefile

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestReplacesTheTargetOfALinkAndKeepsItsMode(t *testing.T) {
	dir := t.TempDir()
	target, link := filepath.Join(dir, "target"), filepath.Join(dir, "link")
	if err := os.WriteFile(target, []byte("old"), 0o600); err != nil {
		t.Fatal(err)
	}
	if err := os.Symlink(target, link); err != nil {
		t.Fatal(err)
	}
	if err := Write(link, []byte("new")); err != nil {
		t.Fatal(err)
	}
	text, _ := os.ReadFile(target)
	info, _ := os.Stat(target)
	files, _ := os.ReadDir(dir)
	if string(text) != "new" || info.Mode().Perm() != 0o600 || len(files) != 2 {
		t.Errorf("got %q with mode %v among %v", text, info.Mode(), files)
	}
}

func TestNewFileGetsTheUsualMode(t *testing.T) {
	ours, usual := filepath.Join(t.TempDir(), "ours"), filepath.Join(t.TempDir(), "usual")
	if err := Write(ours, nil); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(usual, nil, 0o666); err != nil {
		t.Fatal(err)
	}
	got, _ := os.Stat(ours)
	want, _ := os.Stat(usual)
	if got.Mode() != want.Mode() {
		t.Errorf("mode %v, want %v", got.Mode(), want.Mode())
	}
}

func TestAMissingFolderIsAnError(t *testing.T) {
	if err := Write(filepath.Join(t.TempDir(), "absent", "file"), nil); !os.IsNotExist(err) {
		t.Errorf("got %v", err)
	}
}

func TestAPrivateFileIgnoresTheUmaskAndLeavesNoDraft(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "file")
	for _, umask := range []int{0, 0o277} {
		if err := os.WriteFile(filepath.Join(dir, draftPrefix(path)+"killed"), nil, 0o600); err != nil {
			t.Fatal(err)
		}
		usual := syscall.Umask(umask)
		err := WritePrivate(path, []byte("rows"))
		syscall.Umask(usual)
		info, _ := os.Stat(path)
		if files, _ := os.ReadDir(dir); err != nil || info.Mode().Perm() != 0o600 || len(files) != 1 {
			t.Errorf("umask %o: %v, among %v", umask, err, files)
		}
	}
}
