package sandbox

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"runtime"
	"slices"
	"unsafe"

	"golang.org/x/sys/unix"
)

// Name is the mechanism in use.
const Name = "landlock"

const (
	fileRights = unix.LANDLOCK_ACCESS_FS_WRITE_FILE | unix.LANDLOCK_ACCESS_FS_TRUNCATE
	allRights  = fileRights | unix.LANDLOCK_ACCESS_FS_REFER |
		unix.LANDLOCK_ACCESS_FS_REMOVE_DIR | unix.LANDLOCK_ACCESS_FS_REMOVE_FILE |
		unix.LANDLOCK_ACCESS_FS_MAKE_DIR | unix.LANDLOCK_ACCESS_FS_MAKE_REG | unix.LANDLOCK_ACCESS_FS_MAKE_SYM |
		unix.LANDLOCK_ACCESS_FS_MAKE_SOCK | unix.LANDLOCK_ACCESS_FS_MAKE_FIFO | deviceRights
	// deviceRights are never granted: a device node would be a way to any disk.
	deviceRights = unix.LANDLOCK_ACCESS_FS_MAKE_CHAR | unix.LANDLOCK_ACCESS_FS_MAKE_BLOCK
)

// Check says why commands cannot be confined here, if they cannot.
func Check() error {
	_, err := rights()
	return err
}

// rights returns the kinds of write that this kernel can restrict.
func rights() (uint64, error) {
	version, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, 0, 0, unix.LANDLOCK_CREATE_RULESET_VERSION)
	switch {
	case errno != 0:
		return 0, fmt.Errorf("this kernel or container offers no Landlock (%w)", errno)
	case version < 2:
		return 0, errors.New("this kernel's Landlock forbids moving files, which builds do; Linux 5.19 allows it")
	case version < 3:
		return allRights &^ unix.LANDLOCK_ACCESS_FS_TRUNCATE, nil
	}
	return allRights, nil
}

func wrapper(writable []string) ([]string, error) {
	self, err := os.Executable()
	return slices.Concat([]string{self, Verb}, writable, []string{"--"}), err
}

// Enter takes the words after Verb, PATH... -- COMMAND, and replaces this process with
// the confined command. It returns only on failure.
func Enter(args []string) error {
	split := slices.Index(args, "--")
	if split < 0 || split == len(args)-1 {
		return errors.New(Verb + " takes PATH... -- COMMAND")
	}
	program, err := exec.LookPath(args[split+1])
	if err != nil {
		return err
	}
	paths := append([]string{"/dev/null", "/dev/zero", "/dev/full", "/dev/tty", "/dev/ptmx", "/dev/pts", "/dev/shm"}, args[:split]...)
	if os.Geteuid() != 0 {
		// Chromium's own sandbox writes /proc/self/uid_map. Root does without, and could write /proc/sys.
		paths = append(paths, "/proc")
	}
	// Landlock binds one thread, so that thread must be the one that execs.
	runtime.LockOSThread()
	if err := restrict(paths); err != nil {
		return fmt.Errorf("cannot enter the sandbox: %w", err)
	}
	return unix.Exec(program, args[split+1:], os.Environ())
}

func restrict(paths []string) error {
	handled, err := rights()
	if err != nil {
		return err
	}
	attributes := unix.LandlockRulesetAttr{Handled_access_fs: handled}
	ruleset, _, errno := unix.Syscall(unix.SYS_LANDLOCK_CREATE_RULESET, uintptr(unsafe.Pointer(&attributes)), unsafe.Sizeof(attributes), 0)
	if errno != 0 {
		return errno
	}
	for _, path := range paths {
		// Each path was resolved at the start. One that a command has since turned into a link grants nothing.
		fd, err := unix.Open(path, unix.O_PATH|unix.O_CLOEXEC|unix.O_NOFOLLOW, 0)
		var stat unix.Stat_t
		if err != nil || unix.Fstat(fd, &stat) != nil {
			continue
		}
		rule := unix.LandlockPathBeneathAttr{Allowed_access: handled &^ deviceRights, Parent_fd: int32(fd)}
		if stat.Mode&unix.S_IFMT != unix.S_IFDIR {
			rule.Allowed_access &= fileRights
		}
		if _, _, errno := unix.Syscall6(unix.SYS_LANDLOCK_ADD_RULE, ruleset, unix.LANDLOCK_RULE_PATH_BENEATH, uintptr(unsafe.Pointer(&rule)), 0, 0, 0); errno != 0 {
			return fmt.Errorf("%s: %w", path, errno)
		}
	}
	if err := unix.Prctl(unix.PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0); err != nil {
		return err
	}
	if _, _, errno := unix.Syscall(unix.SYS_LANDLOCK_RESTRICT_SELF, ruleset, 0, 0); errno != 0 {
		return errno
	}
	return nil
}

// HideEnvironment keeps the user's other processes, the agent's commands among them, from
// reading this one's memory and environment in /proc.
func HideEnvironment() { _ = unix.Prctl(unix.PR_SET_DUMPABLE, 0, 0, 0, 0) }
