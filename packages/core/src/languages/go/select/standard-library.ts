import { words } from '../../tree-sitter/import-rules';

/** Importing these has no effect that a test could see, and they open no file. */
export const plainPackages =
  /^(bufio|bytes|cmp|compress|container|context|embed|encoding|errors|fmt|iter|log|maps|math|reflect|regexp|slices|sort|strconv|strings|sync|testing|time|unicode|unique|unsafe)(\/|$)|^(io|net\/url|path|runtime)$/;

/** The interfaces of these packages have no methods beyond `interfaceMethods`. */
export const listedPackages =
  /^(archive|bufio|bytes|cmp|compress|container|context|embed|encoding|errors|flag|fmt|hash|io|iter|log|maps|math|mime|net(?!\/rpc)|os|path|reflect|regexp|runtime|slices|sort|strconv|strings|sync|testing|time|unicode|unique|unsafe)(\/|$)/;

/** They may run or parse any file of the workspace. */
export const spawns =
  /^(os\/exec|plugin|go\/(build|importer|parser))\.|^(os|syscall)\.(StartProcess|Exec|ForkExec)$|\/(testscript|testcontainers-go|go\/packages)\./;

const standardRoots = words(`
  archive bufio bytes cmp compress container context crypto database debug embed encoding errors expvar flag fmt go
  hash html image index io iter log maps math mime net os path plugin reflect regexp runtime slices sort strconv
  strings structs sync syscall testing text time unicode unique unsafe weak`);

export const isStandard = (path: string): boolean => standardRoots.has(path.replace(/\/.*/, ''));

/** The libraries that only compare values, which count as part of the runner. */
export const assertionLibraries = /^github\.com\/(stretchr\/testify|google\/go-cmp)\//;

/** What reads a file or a folder, in the standard library, as `path.Name`. */
export const readsGivenPath = new RegExp(
  [
    /^(os|io\/ioutil)\.(Read(File|Dir|link)|Open\w*|Stat|Lstat|DirFS|Rename|Link|Symlink)$/,
    /^path\/filepath\.(Walk|WalkDir|Glob|EvalSymlinks)$/,
    /^net\/http\.(Dir|ServeFile)$/,
    /^(archive\/zip\.OpenReader|crypto\/tls\.LoadX509KeyPair|debug\/\w+\.(Open|ReadFile))$/,
    /^syscall\.(Open\w*|\w*[sS]tat|Access|Readlink|\w*Syscall\d*)$/,
    /^net\/http\/cgi\./,
  ]
    .map(({ source }) => source)
    .join('|'),
);

/** The exported methods of every interface type in the source of `listedPackages`, as of Go 1.26. */
export const interfaceMethods = words(`
  Accept Addr AdjustStream AfterFunc Align AppendBinary AppendStackPointer AppendText AppendUint16
  AppendUint32 AppendUint64 ArtifactDir As AssignableTo Attr Available BaseContext Bits BlockSize CanSeq
  CanSeq2 CancelRequest ChanDir Chdir CheckCorpus Cleanup Clone Close CloseConn CloseIdleConnections
  CloseNotify CloseStream CloseWrite Comparable ConnectionState Context ConvertibleTo Cookies
  CoordinateFuzzing CrashPath Deadline Done Elem EnableFullDuplex Enabled Encode Err Error Errorf Fail
  FailNow Failed Fatal Fatalf Field FieldAlign FieldByIndex FieldByName FieldByNameFunc Fields Flag Flush
  FlushError Format Framer Generate Get GetClientConn Glob Gname GoString GobDecode GobEncode Handle Header
  HeaderBlockFragment HeaderEncoder HeadersEnded Helper Hijack Implements ImportPath In InFlight Info
  InitRuntimeCoverage Ins Int63 Is IsBoolFlag IsDir IsHTTP2NoCachedConnError IsVariadic IsZero JSONOptions
  Key Kind Len Less Level LocalAddr Lock Log LogValue Logf Lstat M MarkDead MarshalBinary MarshalJSON
  MarshalJSONTo MarshalText MarshalXML MarshalXMLAttr MatchString Method MethodByName Methods ModTime Mode
  ModulePath Name Network NewClientConn Next NumField NumIn NumMethod NumOut Open OpenStream Options Out
  Output Outs OverflowComplex OverflowFloat OverflowInt OverflowUint PkgPath PollFD Pop Precision
  PublicSuffix Push Put PutUint16 PutUint32 PutUint64 Read ReadAt ReadByte ReadCorpus ReadDir ReadFile
  ReadFrom ReadLink ReadRequestBody ReadRequestHeader ReadResponseBody ReadResponseHeader ReadRune Readdir
  Release RemoteAddr Replace Reserve Reset ResetCoverage RoundTrip RoundTripErr RunFuzzWorker Scan Seed
  Seek ServeHTTP Set SetCookies SetDeadline SetPanicOnExit0 SetReadDeadline SetWriteDeadline Setenv Signal
  Size Skip SkipNow SkipSpace Skipf Skipped SnapshotCoverage StackPointer Start StartCPUProfile
  StartTestLog Stat StopCPUProfile StopTestLog StreamEnded String Sub Sum Sum32 Sum64 Swap Sys TempDir
  Temporary Timeout Token Type Uint16 Uint32 Uint64 Uname UnencryptedNetConn Unlock UnmarshalBinary
  UnmarshalJSON UnmarshalJSONFrom UnmarshalText UnmarshalXML UnmarshalXMLAttr UnreadByte UnreadRune Unwrap
  Value Width WithAttrs WithGroup Write WriteAt WriteByte WriteHeader WriteProfileTo WriteRequest
  WriteResponse WriteString WriteTo`);
