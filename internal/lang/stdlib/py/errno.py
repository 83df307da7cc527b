"""The numbers that OSError carries, which are Linux's everywhere."""

EPERM, ENOENT, EINTR, EIO, EBADF, EAGAIN, ENOMEM, EACCES, EEXIST, ENOTDIR, EISDIR, EINVAL = 1, 2, 4, 5, 9, 11, 12, 13, 17, 20, 21, 22
EMFILE, ENOSPC, EPIPE, EDOM, ERANGE, ENOTEMPTY = 24, 28, 32, 33, 34, 39
errorcode = {number: name for name, number in dict(globals()).items() if name[0] == "E"}
