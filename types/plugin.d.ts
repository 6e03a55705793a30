// Nx loads this entry, and its other exports are Nx's to call. For your own code, there is `nx-impact/api`.
export declare const name: 'nx-impact';
