// What is decided here, the Go side decides too, and more exactly: see tree.Main,
// grep.Run and system.Find. So each test below errs toward leaving the call to it.

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

// Other C libraries give a constructor no arguments.
#ifdef __GLIBC__

// The list is closed: a later verb has a hyphen in its name.
static const char *const verbs[] = {
	"agent", "brief", "cache", "callees", "completion", "delete", "doctor", "expand", "help", "impact",
	"index", "match", "patch", "path", "plus", "prompt", "read", "rename", "replace", "schema",
	"search", "show", "trial", "undo", "web", "write", "-h", "-p", NULL,
};

static const char *const settings[] = {"GREPPY_ENGINE", "GREPPY_EXPLAIN", "GREPPY_TRIED", "GREPPY_TRIAL_BASELINE", NULL};
static const char *const tools[] = {"grep", "egrep", "fgrep", "rg", NULL};

static bool starts(const char *text, const char *prefix) { return strncmp(text, prefix, strlen(prefix)) == 0; }

static bool among(const char *word, const char *const *list) {
	while (*list && strcmp(word, *list) != 0)
		list++;
	return *list != NULL;
}

// Reports whether the words after "greppy" start with neither a verb nor a slip for one.
static bool has_no_verb(char *const *args) {
	if (among(args[0], verbs) || (args[0][0] && strchr(args[0] + 1, '-')))
		return false;
	struct stat info;
	for (char *const *arg = args + 1; args[0][0] != '-' && *arg; arg++)
		if (**arg != '-' && lstat(*arg, &info) != 0)
			return false;
	return true;
}

// Only a search of a directory can use the index. A wrong answer costs time, and nothing else.
static bool grep_may_recurse(char *const *args) {
	for (; *args; args++)
		if (starts(*args, "--") ? strstr(*args, "recursive") != NULL : **args == '-' && strpbrk(*args, "rR"))
			return true;
	return false;
}

static bool rg_may_recurse(char *const *args) {
	struct stat info;
	int words = 0;
	bool ends_in_file = false;
	for (; *args; args++) {
		bool exists = **args != '-' && stat(*args, &info) == 0;
		if (exists && S_ISDIR(info.st_mode))
			return true;
		words += **args != '-';
		ends_in_file = exists && words > 1;
	}
	return !ends_in_file && !(fstat(STDIN_FILENO, &info) == 0 && S_ISFIFO(info.st_mode));
}

static bool may_recurse(const char *tool, char *const *args) {
	return strcmp(tool, "rg") == 0 ? rg_may_recurse(args) : grep_may_recurse(args);
}

// Reports whether any repository's journal in the state directory base + rest may have an interrupted edit.
static bool pending_in(const char *base, const char *rest) {
	enum { most_roots = 500 }; // beyond which Go, which looks at one, is quicker
	char path[PATH_MAX];
	if (snprintf(path, sizeof path, "%s%s/roots", base, rest) >= (int)sizeof path)
		return true;
	DIR *roots = opendir(path);
	if (!roots)
		return errno != ENOENT;
	bool pending = false;
	int count = 0;
	for (const struct dirent *root; !pending && (root = readdir(roots));) {
		struct stat info;
		snprintf(path, sizeof path, "%s/journal/pending", root->d_name);
		pending = ++count > most_roots || fstatat(dirfd(roots), path, &info, AT_SYMLINK_NOFOLLOW) == 0;
	}
	closedir(roots);
	return pending;
}

static const char *setting(const char *name, const char *fallback) {
	const char *value = getenv(name);
	return value && *value ? value : fallback;
}

// Looks in each of the places of home.State.
static bool edit_may_be_pending(void) {
	const char *store = setting("GREPPY_STORE_DIR", NULL), *state = setting("XDG_STATE_HOME", "");
	if (store)
		return strstr(store, "..") || pending_in(store, "/state");
	char private[32];
	snprintf(private, sizeof private, "/greppy-%u/state", (unsigned)getuid());
	return pending_in(setting("TMPDIR", "/tmp"), private) ||
		(*state == '/' ? pending_in(state, "/greppy") : pending_in(setting("HOME", ""), "/.local/state/greppy"));
}

// Sets file to the first program of that name on PATH that is not this one.
static bool find(const char *name, char *file, size_t size) {
	struct stat self, info;
	const char *dir = getenv("PATH");
	if (!dir || stat("/proc/self/exe", &self) != 0)
		return false;
	for (int length; (length = (int)strcspn(dir, ":")) > 0; dir += length + (dir[length] == ':')) {
		if (snprintf(file, size, "%.*s/%s", length, dir, name) >= (int)size)
			return false;
		if (stat(file, &info) == 0 && S_ISREG(info.st_mode) && access(file, X_OK) == 0 &&
			(info.st_dev != self.st_dev || info.st_ino != self.st_ino))
			return true;
	}
	return false;
}

// Returns only if the tool cannot be run.
static void become(const char *name, char *argv0, char **argv) {
	char file[PATH_MAX], tried[PATH_MAX + 16], *was = argv[0];
	if (!find(name, file, sizeof file))
		return;
	snprintf(tried, sizeof tried, "%d:%s", (int)getpid(), file);
	if (setenv("GREPPY_TRIED", tried, 1) != 0)
		return;
	argv[0] = argv0;
	execv(file, argv);
	argv[0] = was;
	unsetenv("GREPPY_TRIED");
}

__attribute__((constructor)) static void hand_over(int argc, char **argv) {
	if (argc < 2)
		return;
	for (const char *const *name = settings; *name; name++)
		if (getenv(*name))
			return;
	const char *slash = strrchr(argv[0], '/'), *name = slash ? slash + 1 : argv[0];
	if (among(name, tools)) {
		if (!may_recurse(name, argv + 1))
			become(name, argv[0], argv);
	} else if (strcmp(name, "greppy") == 0) {
		bool named = strcmp(argv[1], "grep") == 0 || strcmp(argv[1], "rg") == 0;
		char *tool = named ? argv[1] : "grep";
		if ((named || has_no_verb(argv + 1)) && !may_recurse(tool, argv + named + 1) && !edit_may_be_pending())
			become(tool, tool, argv + named);
	}
}

#endif
