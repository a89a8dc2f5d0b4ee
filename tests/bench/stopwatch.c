// usage: stopwatch OUTPUT COMMAND...
// Runs the command with its standard output in OUTPUT; prints its seconds, peak kB and wait status.
// Python cannot do this itself: a child's peak memory starts from its parent's.
#include <fcntl.h>
#include <spawn.h>
#include <stdio.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <time.h>

extern char** environ;

static double now(void) {
  struct timespec time;
  clock_gettime(CLOCK_MONOTONIC, &time);
  return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

int main(int argc, char** argv) {
  const int output = argc < 3 ? -1 : open(argv[1], O_WRONLY | O_CREAT | O_TRUNC, 0644);
  if (output < 0) {
    fputs("stopwatch: needs a file to write and a command\n", stderr);
    return 1;
  }
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, output, 1);

  pid_t child = 0;
  int status = 0;
  struct rusage usage;
  const double start = now();
  if (posix_spawn(&child, argv[2], &actions, NULL, argv + 2, environ) != 0 ||
      wait4(child, &status, 0, &usage) < 0) {
    fprintf(stderr, "stopwatch: cannot run %s\n", argv[2]);
    return 1;
  }
  printf("%.9f %ld %d\n", now() - start, usage.ru_maxrss, status);
  return 0;
}
