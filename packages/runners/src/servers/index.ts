// What other packages may use, as `@nx-impact/runners/servers`.
export { isInServer, SERVERS_VARIABLE, serverVariables, withoutPreload } from './environment';
