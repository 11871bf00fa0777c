"""The library's statuses, as exceptions."""


class Error(Exception):
    """A call failed. The message names the cause."""


class ArgumentError(Error, ValueError):
    """An argument, or the data in it, cannot be used."""


class FileError(Error, OSError):
    """A file cannot be opened, or its content is malformed."""


class OutOfMemoryError(Error, MemoryError):
    """An allocation failed."""


class DeviceError(Error, RuntimeError):
    """A device is missing, or failed."""


class OperatingSystemError(Error, OSError):
    """The system failed: a full disk, say."""


ERROR_OF_STATUS: dict[int, type[Error]] = {
    2: ArgumentError,
    3: FileError,
    4: OutOfMemoryError,
    5: DeviceError,
    7: OperatingSystemError,
}
