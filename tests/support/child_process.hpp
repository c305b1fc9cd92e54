#pragma once

// For what aborts or prints. Tests that need this are left out where there is no fork.

#if __has_include(<sys/wait.h>)
#define COFRAME_HAS_CHILD_PROCESS

#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <csignal>
#include <cstdio>
#include <functional>
#include <string>
#include <system_error>

struct child_outcome {
    bool returned = false;
    bool aborted = false;
    std::string printed; ///< To standard error.
};

/// Runs `action` in a copy of this process.
inline child_outcome in_child_process(const std::function<void()>& action) {
    std::array<int, 2> ends{};
    std::fflush(nullptr);
    const pid_t child = pipe(ends.data()) == 0 ? fork() : -1;
    if (child < 0) throw std::system_error(errno, std::generic_category(), "cannot start a child process");
    if (child == 0) {
        const rlimit no_core{};
        setrlimit(RLIMIT_CORE, &no_core);
        std::signal(SIGABRT, SIG_DFL); // or the test framework reports it
        dup2(ends[1], STDERR_FILENO);
        try {
            action();
        } catch (...) {
            _exit(1);
        }
        _exit(0);
    }

    close(ends[1]);
    child_outcome outcome;
    std::array<char, 512> piece{};
    for (ssize_t size = 0; (size = read(ends[0], piece.data(), piece.size())) > 0;)
        outcome.printed.append(piece.data(), static_cast<std::size_t>(size));
    close(ends[0]);
    int status = 0;
    waitpid(child, &status, 0);
    outcome.returned = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    outcome.aborted = WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT;
    return outcome;
}

#endif
