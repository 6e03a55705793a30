import { words } from '../tree-sitter/import-rules';

/**
 * Modules that touch no file of their own accord, keep no register of subclasses, and call no method by name
 * beyond `protocolMethods`. Any other module is assumed to do all three.
 */
export const plainModules = words(`
  __future__ abc array asyncio base64 binascii bisect calendar cmath collections contextlib contextvars copy csv
  dataclasses datetime decimal difflib enum errno fnmatch fractions functools gc hashlib heapq hmac ipaddress
  itertools json keyword locale math numbers operator platform pprint queue random re reprlib secrets statistics
  string struct sys textwrap threading time traceback types typing typing_extensions unicodedata unittest uuid
  warnings weakref zlib pytest _pytest pytest_asyncio pytest_mock mock`);

/** Like `plainModules`, except that they open the files that they are told to. */
export const fileModules = words(`
  bz2 codecs configparser filecmp fileinput glob gzip io linecache logging lzma mmap os pathlib shutil stat tarfile
  tempfile tomllib zipfile`);

/** They may call any method or keep a register of subclasses, but import nothing by name and start no process. */
export const reflectiveModules =
  /^(argparse|ast|atexit|cmd|colorsys|concurrent|dis|email|getopt|getpass|graphlib|html|http(?!\.server)|importlib\.resources|importlib_resources|inspect|mimetypes|optparse|pickle|plistlib|sched|select|selectors|shlex|signal|socket|socketserver|sqlite3|sysconfig|token|urllib\.(error|parse)|wsgiref|xml|zoneinfo)(\.|$)/;

/** The standard library's other modules. Using them may do anything, but importing them does nothing. */
export const quietModules = words(`
  cProfile code compileall ctypes curses dbm doctest faulthandler fcntl ftplib gettext grp http imaplib importlib
  marshal multiprocessing pdb pkgutil pty pwd pydoc resource runpy shelve site smtplib ssl subprocess termios timeit
  tokenize tracemalloc tty urllib venv wave webbrowser xmlrpc zipimport`);

/** What reads a file or a folder, among `fileModules`, `reflectiveModules` and the built-in functions. */
export const readsGivenPath = new RegExp(
  [
    /^builtins\.open$/,
    /^(bz2|codecs|gzip|io|lzma|os)\.(open(_code)?|\w*File(IO)?)$/,
    /^os\.(listdir|scandir|f?walk|l?stat|access|readlink|renames?|replace|(sym)?link)$/,
    /^os\.path\.(l?exists|is(file|dir|link)|get(size|\wtime)|samefile)$/,
    /^(os|os\.path|io|shutil)$/,
    /^(configparser|filecmp|fileinput|glob|linecache|tarfile|zipfile)\b/,
    /^shutil\.(copy(2|file|tree)?|move|\w+_archive)$/,
    /^(inspect\.(getsource\w*|findsource|getcomments)|sqlite3\.connect|xml\..*\.(iter)?parse|argparse\.FileType)$/,
    /^importlib[._]resources\.(open_\w+|read_\w+|contents)$/,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** What those modules and the built-in functions call on the objects that they are given. */
export const protocolMethods = words(`
  acquire aclose add append as_integer_ratio asend athrow bit_length clear close conjugate copy create_module
  decode denominator discard dst emit encode exec_module extend fileno filter find_module find_spec flush format
  fromutc get get_source handle imag insert invalidate_caches is_set isatty items keys level load_module locked mro
  name numerator pop put read read1 readable readinto readline readlines real release remove seek seekable send
  setdefault tell throw truncate tzname update utcoffset values writable write writelines`);

/** They may run any file of the workspace. */
export const spawns =
  /^(subprocess|pty|sh|plumbum|pexpect|invoke|docker|testcontainers)\b|^os\.(system|popen|exec|spawn|posix_spawn)|^asyncio\.(create_subprocess|subprocess)/;

/** What imports or runs code that its caller does not name, in the standard library and pytest. */
export const importsAnything =
  /^importlib\.(import_module|__import__|reload)$|^(pickle\.(loads?|Unpickler)\b|logging\.config|unittest\..*[Ll]oader|pytest\.(main|importorskip))|^builtins\.(eval|exec|compile|__import__)$/;

/** They return the function or class that they decorate, or a wrapper, and neither call nor register it. */
export const deferringDecorators =
  /^(builtins\.(staticmethod|classmethod|property)|abc\.abstract\w+|contextlib\.\w*contextmanager|dataclasses\.dataclass|functools\.(cache|cached_property|lru_cache|singledispatch|total_ordering|wraps)|typing(_extensions)?\.(final|overload|override|runtime_checkable|no_type_check|deprecated)|pytest\.(fixture|mark\..*))$/;

export const builtinNames = words(`
  ArithmeticError AssertionError AttributeError BaseException DeprecationWarning Exception IndexError KeyError
  LookupError NotImplemented NotImplementedError OSError RuntimeError TypeError UserWarning ValueError Warning bool
  bytearray bytes classmethod complex dict float frozenset int list object property set staticmethod str tuple type`);
